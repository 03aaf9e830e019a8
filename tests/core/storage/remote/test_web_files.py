"""Files on a web server: what they cost, and what is said when the server lets us down."""

import gzip
import json
import os
import threading

import pytest

from support.cli import studio, studio_json
from support.data import image_file, photo, write_records
from support.remote import pictures, write_shard_lengths, write_text_index
from tfrecord_studio.core.errors import Cancelled, FileChangedError, RemoteError
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.run.jobs import Job, working_for
from tfrecord_studio.core.storage.address import path_of
from tfrecord_studio.core.storage.remote import blocks
from tfrecord_studio.core.storage.remote.file import RemoteFile

SIGNATURE = "X-Goog-Signature=0f%2Fs3cr3t&Expires=9"


@pytest.fixture
def small(web):
    pictures(web.folder / "a.tfrecord", 12, 9000)
    return f"{web.url}/a.tfrecord"


def label_of(*arguments):
    return studio_json("show", *arguments)["features"]["label"]["values"][0]


def test_any_range_is_the_files_own(web):
    data = os.urandom(3_000_000)
    (web.folder / "a b").write_bytes(data)
    file = RemoteFile.at(path_of(f"{web.url}/a%20b"))
    for offset, size in ((0, 0), (16383, 2), (5, 70_000), (2_999_990, 50), (3_000_000, 5), (500_000, 2_000_000)):
        assert file.read(offset, size) == data[offset : offset + size]
    assert file.read(0, 10**9) == data and web.sent == len(data)


@pytest.mark.parametrize(("count", "padding", "record"), [(8000, 1000, 40), (120, 100_000, 30), (8, 1_500_000, 0)])
@pytest.mark.parametrize("pack", [bytes, lambda data: gzip.compress(data, 0)], ids=["plain", "gzip"])
def test_the_first_records_cost_a_small_part(web, count, padding, record, pack):
    path = pictures(web.folder / "a.tfrecord", count, padding)
    path.write_bytes(pack(path.read_bytes()))
    assert label_of(f"{web.url}/a.tfrecord", "--record", record) == record
    assert web.sent < 5e6 < path.stat().st_size / 2


def test_a_long_read_takes_few_requests_and_each_byte_once(web):
    size = pictures(web.folder / "a.tfrecord", 400, 100_000).stat().st_size
    outcome = studio("check", "--quick", f"{web.url}/a.tfrecord")
    assert outcome.status == 0 and "400" in outcome.out and "this fetches all 40.5 MB" in outcome.err
    assert web.sent == size and len(web.requests) < 60


def test_counts_are_marked_as_estimates_until_all_is_read(web):
    pictures(web.folder / "a.tfrecord", 900, 20_000)
    found = studio_json("info", url := f"{web.url}/a.tfrecord")
    assert found["estimated"] and abs(found["records"] - 900) < 10 and web.sent < 3e6
    assert "about " in studio("info", url).out
    found = studio_json("info", url, "--exact")
    assert found["records"] == 900 and "estimated" not in found


@pytest.mark.parametrize("suffix", [".idx", ".tfindex", ".tfrecord.index"])
def test_an_index_file_gives_the_count_and_any_record(web, suffix):
    write_text_index(pictures(web.folder / "a.tfrecord", 900, 20_000), suffix)
    url = f"{web.url}/a.tfrecord"
    assert label_of(url, "--record", 700) == 700 and web.sent < 2e6
    found = studio_json("info", url)
    assert found["records"] == 900 and "estimated" not in found and web.sent < 5e6


@pytest.mark.parametrize("text", ["0 100\n100 100\n", "not numbers", "0 1 2", ""])
def test_an_index_file_that_does_not_fit_is_named_and_left(web, small, text):
    (web.folder / "a.idx").write_text(text)
    outcome = studio("info", small)
    assert "12 records" in outcome.out and "a.idx: this index does not fit" in outcome.err


def test_an_index_file_that_is_wrong_further_on_is_given_up_and_is_no_damage(web):
    write_text_index(pictures(web.folder / "a.tfrecord", 30, 20_000))
    lines = [list(map(int, line.split())) for line in (web.folder / "a.idx").read_text().splitlines()]
    lines[27][1] += 8
    lines[28] = [lines[28][0] + 8, lines[28][1] - 8]
    (web.folder / "a.idx").write_text("".join(f"{offset} {size}\n" for offset, size in lines))
    outcome = studio("show", url := f"{web.url}/a.tfrecord", "--record", 28)
    assert outcome.status == 2 and "Open it again" in outcome.err and "checksum" not in outcome.err
    assert label_of(url, "--record", 28) == 28


def test_shard_lengths_give_the_counts_and_leap_over_files(web):
    names = [f"cats-train.tfrecord-0000{n}-of-00003" for n in range(3)]
    for number, name in enumerate(names):
        pictures(web.folder / name, 60 + number, 100_000, first=1000 * number)
    write_shard_lengths(web.folder, train=[60, 61, 62])
    urls = [f"{web.url}/{name}" for name in names]
    assert label_of(*urls, "--record", 123) == 2002 and web.sent < 4e6
    found = studio_json("info", *urls)
    assert [each["records"] for each in found["files"]] == [60, 61, 62] and "estimated" not in found
    assert web.sent < 6e6 and "shards are there" not in studio("info", urls[0]).err


def test_the_cache_is_used_again_but_not_for_another_version(web, small):
    assert label_of(small, "--record", 11) == 11
    web.sent = 0
    assert label_of(small, "--record", 11) == 11 and web.sent == blocks.FIRST_BYTES
    pictures(web.folder / "a.tfrecord", 12, 9000, first=50)
    assert label_of(small, "--record", 11) == 61


def test_nothing_is_taken_from_the_cache_when_the_server_tells_no_version(web, small):
    web.validators = False
    assert label_of(small, "--record", 11) == 11
    pictures(web.folder / "a.tfrecord", 12, 9000, first=50)
    assert label_of(small, "--record", 11) == 61


def test_the_cache_keeps_to_its_limit_and_a_spoilt_block_is_no_damage(web, own_home, monkeypatch):
    monkeypatch.setattr(blocks, "MAX_BYTES", 2_000_000)
    monkeypatch.setattr(blocks, "_IN_MEMORY", 0)
    pictures(web.folder / "a.tfrecord", 60, 100_000)
    assert studio("check", "--quick", url := f"{web.url}/a.tfrecord").status == 0
    kept = list((own_home / "cache" / "remote").iterdir())
    assert 0 < sum(path.stat().st_size for path in kept) <= 2_000_000
    monkeypatch.setattr(blocks, "MAX_BYTES", 10**9)
    for path in kept:
        path.write_bytes(path.read_bytes()[::-1])
    assert studio_json("check", "--quick", url) == {"records": 60, "findings": []}


@pytest.mark.parametrize("validators", [True, False])
@pytest.mark.parametrize("fault", [503, 500, 429, "cut"])
def test_a_passing_fault_is_retried(web, small, fault, validators, monkeypatch):
    monkeypatch.setattr("tfrecord_studio.core.storage.remote.requests.RETRY_SECONDS", 3.0)
    web.validators = validators
    dataset = Dataset.open([small])
    web.faults = [fault, fault]
    dataset.index(Job())
    assert dataset.sound_count == 12 and not web.faults


@pytest.mark.parametrize(
    ("fault", "words"), [(503, "503 Service Unavailable"), ("cut", "broke off"), ("stall", "does not answer")]
)
def test_a_lasting_fault_is_no_damage_and_leaves_no_output(web, small, fault, words, tmp_path, monkeypatch):
    if fault == "stall":
        monkeypatch.setattr("tfrecord_studio.core.storage.remote.access.SILENCE_SECONDS", 1.0)
    dataset = Dataset.open([small])
    web.always = fault
    with pytest.raises(RemoteError, match=words):
        dataset.index(Job())
    assert not dataset.shards[0].damage
    web.always = None
    dataset.index(Job())
    assert dataset.sound_count == 12


@pytest.mark.parametrize("command", ["check", "stats", "repair -o out", "export --to images -o out"])
def test_a_link_that_fails_within_a_command_ends_it(web, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_text_index(pictures(web.folder / "a.tfrecord", 100, 20_000))
    url = f"{web.url}/a.tfrecord"
    assert label_of(url) == 0
    web.failing_from = 1_000_000
    outcome = studio(*command.split(), url)
    assert outcome.status == 2 and "503" in outcome.err and "damage" not in outcome.err + outcome.out
    assert not list(tmp_path.glob("out/*"))


def test_a_request_that_hangs_is_cancelled(web, small, monkeypatch):
    monkeypatch.setattr("tfrecord_studio.core.storage.remote.access.SILENCE_SECONDS", 600.0)
    dataset, job = Dataset.open([small]), Job()
    web.always = "stall"
    threading.Thread(target=lambda: (web.stalling.wait(60), job.cancel())).start()
    with working_for(job), pytest.raises(Cancelled):
        dataset.shards[0].file.source.read(50_000, 10)
    assert not web.released.is_set()


def test_each_refusal_has_its_own_message(web, small):
    assert "no such file" in studio("info", f"{web.url}/b.tfrecord").err
    assert "cannot be listed" in studio("info", f"{web.url}/folder/").err
    (web.folder / "page").write_text("<html>Sign in</html>")
    assert "an HTML page" in studio("info", f"{web.url}/page").err
    (web.folder / "empty.tfrecord").touch()
    assert studio_json("info", f"{web.url}/empty.tfrecord")["records"] == 0
    web.ranges = False
    assert "ignores HTTP ranges" in studio("info", small).err
    web.query = "other"
    assert "access is denied" in studio("info", small).err


@pytest.mark.parametrize("count", [0, 2, 12, 20])
def test_a_file_that_changes_while_it_is_open(web, small, count):
    dataset = Dataset.open([small])
    path = pictures(web.folder / "a.tfrecord", count, 9000, first=50)
    if not count:
        path.unlink()
    with pytest.raises(FileChangedError, match="on the server"):
        dataset.index(Job())


@pytest.mark.parametrize("form", ["query", "password"])
def test_a_secret_is_used_and_is_never_printed_or_stored(web, small, form, own_home, tmp_path, caplog):
    if form == "query":
        web.query, url = SIGNATURE, f"{small}?{SIGNATURE}"
    else:
        web.authorization, url = "Basic bWU6czNjcjN0", small.replace("//", "//me:s3cr3t@")
    out = tmp_path / "out"
    commands = [
        ["info"],
        ["info", "--json"],
        ["show", "--json"],
        ["stats"],
        ["diff", url],
        ["loader", "--for", "torch"],
    ]
    commands += [["check", "--report", out / "r.html"], ["export", "-o", out / "a"], ["repair", "-o", out / "b"]]
    commands += [["edit", "--drop-feature", "noise", "-o", out / "c"]]
    out.mkdir()
    outcomes = [studio(command[0], url, *command[1:]) for command in commands]
    assert [each.err for each in outcomes if each.status] == []
    assert {path.partition("?")[0] for path, _ in web.requests} == {"/a.tfrecord"}
    outcomes += [studio("info", url, "--no-such", url), studio("build", "images", url, "-o", out / "d")]
    outcomes += [studio("diff", url, url, url)]
    for web.always in (403, 404, 503, 400):
        outcomes.append(studio("info", url))
        assert outcomes[-1].status == 2 and small in outcomes[-1].err
    assert "s3cr3t" not in repr(outcomes) + caplog.text
    stored = [path for folder in (out, own_home) for path in folder.rglob("*") if path.is_file()]
    assert stored and not [path for path in stored if b"s3cr3t" in path.read_bytes() + os.fsencode(path)]


def test_addresses_that_differ_only_in_their_secrets_are_not_taken_for_one(small):
    assert "differ only" in studio("info", f"{small}?id=1", f"{small}?id=2").err


@pytest.mark.parametrize("remote", [False, True])
def test_no_address_in_data_is_opened(web, remote, no_worker_processes, tmp_path):
    for name in ("bait.jpg", "bait.txt"):
        (web.folder / name).write_bytes(image_file(photo()) if name.endswith("jpg") else b"cat\ndog\n")
    folder, bait = web.folder / "set", f"{web.url}/bait"
    path = write_records(folder / "a.tfrecord", [{"image_path": f"{bait}.jpg", "label": n % 2} for n in range(4)])
    files = dict.fromkeys(("class_file", "vocabulary_file", "skeleton_file"), f"{bait}.txt")
    manifest = {"format": "tfrecord-studio", "version": 1, "finished": True, "layout": "", "renamed": {}}
    manifest |= {
        "channel_order": "rgb",
        "classes": {},
        "fingerprint": "",
        "readings": {"label": {"role": "label", **files}},
    }
    manifest["splits"] = {"train": [{"file": "a.tfrecord", "records": 4}, {"file": f"{bait}.jpg", "records": 1}]}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    source = f"{web.url}/set/a.tfrecord" if remote else path
    assert label_of(source) == 0 and studio("check", source).status < 2
    (tmp_path / "overrides.json").write_text(json.dumps({"features": {"label": files}}))
    assert "is an address" in studio("show", source, "--overrides", tmp_path / "overrides.json").err
    assert not [path for path, _ in web.requests if "bait" in path]


@pytest.mark.parametrize("name", ["labels.txt", "features.json", "manifest.json", "dataset_info.json"])
def test_a_link_that_fails_on_a_file_beside_the_records_is_not_passed_over(web, small, name):
    (web.folder / name).write_text("\n".join(f"class {number} of many" for number in range(900)))
    web.failing_from, web.failing_name = 5000, name
    outcome = studio("show", small)
    assert outcome.status == 2 and f"{name}: the server answered 503" in outcome.err


def test_a_refusal_of_a_file_beside_the_records_does_not_matter(web, small):
    web.faults = [None, 400, 400]
    assert label_of(small) == 0 and not web.faults


def test_long_damage_is_not_searched_to_its_end_unasked(web):
    path, url = pictures(web.folder / "a.tfrecord", 5), f"{web.url}/a.tfrecord"
    path.write_bytes(path.read_bytes() + bytes(20_000_000) + path.read_bytes())
    assert label_of(url) == 0
    assert "damaged from record 5 on" in studio("info", url).err and web.sent < 4e6
    assert label_of(url, "--record", 7) == 1 and studio_json("info", url, "--exact")["records"] == 10


def test_an_output_cannot_be_remote(web, small, tmp_path, monkeypatch, no_worker_processes):
    monkeypatch.chdir(tmp_path)
    (web.folder / "a.jpg").write_bytes(image_file(photo()))
    assert "a source must be on this machine" in studio("build", "images", web.url, "-o", "out").err
    for command in (["export", small], ["repair", small], ["build", "images", web.folder]):
        outcome = studio(*command, "-o", "s3://bucket/out")
        assert outcome.status == 2 and "on this machine" in outcome.err
    assert not list(tmp_path.glob("s3*"))
