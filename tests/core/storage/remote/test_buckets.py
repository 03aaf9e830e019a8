"""Folders and globs in a bucket, and whose credentials reach them."""

import gzip
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from support.cli import studio, studio_json
from support.data import image_file, photo
from support.remote import KEY, SECRET, pictures
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.storage.address import is_remote, path_of, real_name
from tfrecord_studio.core.storage.remote import access, folders


@pytest.fixture
def local(tmp_path):
    folder = tmp_path / "set"
    for number, name in enumerate(["train-0-of-2.tfrecord", "train-1-of-2.tfrecord", "测 试#1%20/val.tfrecord"]):
        pictures(folder / name, 3, first=3 * number)
    (folder / "test.gz").write_bytes(gzip.compress(pictures(tmp_path / "plain", 1, first=9).read_bytes()))
    (folder / "labels.txt").write_text("".join(f"class {letter}\n" for letter in "abcdefghij"))
    (folder / "notes.md").write_text("No records.")
    pictures(folder / ".trash" / "old.tfrecord", 1)
    return folder


def names_of(*paths):
    return [Path(each["path"]).name for each in studio_json("info", *paths)["files"]]


def test_a_remote_path_is_joined_and_split_as_any_other():
    path = path_of("GS://bucket/a/b.tfrecord")
    assert (str(path), path.name, str(path.parent / "c")) == (
        "gs://bucket/a/b.tfrecord",
        "b.tfrecord",
        "gs://bucket/a/c",
    )
    assert str(path.parent.parent.parent) == "gs://bucket" and path.relative_to(path.parent.parent) == Path(
        "a/b.tfrecord"
    )
    assert pickle.loads(pickle.dumps(path)) == path == path_of(Path(str(path))) and real_name(path) == str(path)
    assert str(path_of("https://me:pw@host/a?b=c#d")) == "https://host/a" and not is_remote("gs/bucket")


@pytest.mark.parametrize("scheme", ["s3", "gs"])
@pytest.mark.parametrize("command", ["info", "stats", "check", "show --record 7"])
def test_a_folder_reads_as_it_does_on_disk(bucket, local, scheme, command):
    url = bucket.upload(local, "data/set").replace("s3", scheme, 1)
    here, there = (studio(*command.split(), each, "--json") for each in (local, url))
    assert there.status == here.status < 2
    assert there.out.replace(url, local.as_posix()) == here.out.replace("\\\\", "/")
    assert "class h" in there.out or command in ("info", "check")


@pytest.mark.parametrize("pattern", ["train-*", "train-?-of-2.tfrecord", "**/*.tfrecord", "*/*.tfrecord", "测*", "*"])
def test_a_glob_matches_what_it_does_on_disk(bucket, local, pattern):
    assert names_of(f"{bucket.upload(local, 'set')}/{pattern}") == names_of(local / pattern)


def test_a_built_dataset_is_copied_and_compared(bucket, tmp_path, tf, no_worker_processes):
    for number in range(6):
        (path := tmp_path / "images" / "ab"[number % 2] / f"{number}.jpg").parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(image_file(photo(seed=number)))
    built = tmp_path / "built"
    assert studio("build", "images", tmp_path / "images", "-o", built, "--shards", 2).status == 0
    url = bucket.upload(built, "built")
    assert studio("export", url, "-o", tmp_path / "copy").status == studio("diff", built, url).status == 0
    original, copy = (
        sorted(tf.data.TFRecordDataset(sorted(map(str, each.glob("*.tfrecord")))).as_numpy_iterator())
        for each in (built, tmp_path / "copy")
    )
    assert (
        original == copy and len(copy) == 6 and (tmp_path / "copy" / "labels.txt").read_text().split() == ["0:a", "1:b"]
    )
    bucket.client.delete_object(Bucket=bucket.name, Key=f"built/{(lost := min(built.glob('*.tfrecord')).name)}")
    findings = studio_json("check", url)["findings"]
    assert [each["file"] for each in findings if each["code"] == "missing-shard"] == [f"{url}/{lost}"]


def test_real_damage_is_found_where_it_is(bucket, tmp_path):
    data = bytearray(pictures(tmp_path / "a.tfrecord", 5).read_bytes())
    data[len(data) // 2] ^= 1
    bucket.put("a.tfrecord", bytes(data))
    (finding,) = studio_json("check", "--quick", url := f"{bucket.url}/a.tfrecord", status=1)["findings"]
    assert (finding["code"], finding["file"], finding["record"]) == ("bad-checksum", url, 2)


def test_few_of_many_numbered_shards_are_opened(bucket, tmp_path):
    for number in range(40):
        pictures(tmp_path / "set" / f"train-{number:05}-of-00040", 1)
    assert len(Dataset.open([bucket.upload(tmp_path / "set", "set")]).shards) == 40
    assert len({path for path, _ in bucket.requests if "train" in path}) == 4
    bucket.put("set/train-00007-of-00040", gzip.compress(pictures(tmp_path / "other", 3).read_bytes()))
    assert studio_json("check", "--quick", f"{bucket.url}/set") == {"records": 42, "findings": []}


def test_marks_of_folders_are_no_files_and_an_odd_key_spoils_only_its_folder(bucket, tmp_path):
    for key in ("set/", "set/a.tfrecord/", "other/logs//events"):
        bucket.put(key, b"")
    bucket.put("set/a.tfrecord/part-0", pictures(tmp_path / "a", 3).read_bytes())
    assert names_of(f"{bucket.url}/set") == ["part-0"]
    assert "'other/logs//events' has an empty part" in studio("info", f"{bucket.url}/other").err


def test_a_look_beside_a_file_leaps_over_a_large_folder(bucket, local, monkeypatch):
    monkeypatch.setattr(folders, "_PAGE", 3)
    for number in range(30):
        bucket.put(f"set/images/{number}.jpg", b"")
    url = bucket.upload(local, "set")
    assert "class b" in studio("show", f"{url}/train-0-of-2.tfrecord", "--record", 1).out
    assert names_of(f"{url}/train-*.tfrecord") == names_of(local / "train-*")
    assert len(bucket.requests) < 25


def test_what_is_missing_is_told_apart(bucket, local):
    url = bucket.upload(local, "set")
    assert "no such file or folder" in studio("info", f"{url}/none").err
    assert "no file matches" in studio("info", f"{url}/none-*").err
    assert "no such bucket" in studio("info", "s3://no-such-bucket/set").err
    assert "may not hold credentials" in (told := studio("info", f"s3://me:{SECRET}@{bucket.name}/set").err)
    assert SECRET not in told + studio("info", f"{url}/a?X-Amz-Signature={SECRET}").err


def sign_in(how, tmp_path, monkeypatch):
    if how == "variables":
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY)
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
    else:
        text = f"[work]\naws_access_key_id = {KEY}\naws_secret_access_key = {SECRET}\n"
        (tmp_path / "aws_shared_credentials_file").write_text(text)
        monkeypatch.setenv("AWS_PROFILE", "work")


@pytest.mark.parametrize("how", ["variables", "profile"])
def test_the_public_goes_first_and_then_the_user(bucket, local, how, tmp_path, monkeypatch, own_home):
    public, private = bucket.upload(local, "public"), bucket.upload(local, "private", public=False)
    told = studio("info", f"{private}/test.gz").err
    assert "access is denied" in told and "no credentials were found" in told and "aws configure" in told
    sign_in(how, tmp_path, monkeypatch)
    assert studio_json("info", public)["records"] == 10 and not any(signature for _, signature in bucket.requests)
    assert studio_json("info", private)["records"] == 10 and any(KEY in signature for _, signature in bucket.requests)
    assert not [path for path in own_home.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()]


def test_credentials_that_are_refused_or_broken(web, tmp_path, monkeypatch):
    web.always = 403
    sign_in("profile", tmp_path, monkeypatch)
    assert "to the public and to your credentials" in studio("info", "s3://b/a.tfrecord").err
    monkeypatch.setenv("AWS_PROFILE", "absent")
    assert "profile not found" in studio("info", "s3://b/a.tfrecord").err
    assert "gcloud auth" in studio("info", "gs://b/a.tfrecord").err
    (tmp_path / "key.json").write_text(f'{{"type": "service_account", "private_key": "{SECRET}"')
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "key.json"))
    assert "cannot be used" in (told := studio("info", "gs://b/a.tfrecord").err) and SECRET not in told


def test_gclouds_token_is_used(web, monkeypatch):
    pictures(web.folder / "b" / "a.tfrecord", 3)
    web.authorization, run = "Bearer from-gcloud", subprocess.check_output
    monkeypatch.setattr(access, "_find_gcloud", lambda: "gcloud")
    monkeypatch.setattr(
        subprocess, "check_output", lambda _, **how: run([sys.executable, "-c", "print('from-gcloud')"], **how)
    )
    assert studio_json("info", "gs://b/a.tfrecord")["records"] == 3
    assert "Authorization" not in {name.title() for name in web.requests[0][1]}


def test_a_bucket_in_another_region_is_followed(web, tmp_path, monkeypatch):
    pictures(web.folder / "b" / "a.tfrecord", 3)
    sign_in("variables", tmp_path, monkeypatch)
    web.headers, web.faults, web.authorization = {"x-amz-bucket-region": "eu-north-1"}, [301], "/eu-north-1/s3/"
    assert studio_json("info", "s3://b/a.tfrecord")["records"] == 3
