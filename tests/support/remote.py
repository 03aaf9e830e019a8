"""Fixtures for remote files. Every endpoint is on loopback, and no credential of the user's can be found."""

import json
import logging
import os
import threading

import numpy as np
import pytest

from .data import image_file, photo, write_records
from .servers import RangeServer

KEY, SECRET = "AKIAOURTESTS", "a-secret-of-the-tests"


@pytest.fixture
def no_cloud(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.upper().startswith(("AWS_", "GOOGLE_", "CLOUDSDK_", "STORAGE_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG", "CLOUDSDK_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setattr("tfrecord_studio.core.storage.remote.access._find_gcloud", lambda: None)
    monkeypatch.setattr("tfrecord_studio.core.storage.remote.requests.RETRY_SECONDS", 0.3)


@pytest.fixture
def web(no_cloud, tmp_path, monkeypatch):
    """It also stands for both clouds, for single files."""
    (tmp_path / "www").mkdir()
    with RangeServer(tmp_path / "www") as server:
        for name in ("AWS_ENDPOINT_URL", "STORAGE_EMULATOR_HOST"):
            monkeypatch.setenv(name, server.url)
        yield server


class Bucket:
    """In moto. It answers to gs:// too, since Google's XML API lists and reads as S3 does."""

    def __init__(self, client, name, requests):
        self.client, self.name, self.requests, self.url = client, name, requests, f"s3://{name}"
        client.create_bucket(Bucket=name)

    def put(self, key, data, public=True):
        self.client.put_object(Bucket=self.name, Key=key, Body=data, ACL="public-read" if public else "private")

    def upload(self, folder, prefix, public=True):
        for path in filter(os.path.isfile, folder.rglob("*")):
            self.put(f"{prefix}/{path.relative_to(folder).as_posix()}", path.read_bytes(), public)
        self.requests.clear()
        return f"{self.url}/{prefix}"


@pytest.fixture(scope="session")
def s3_server():
    from moto.moto_server.werkzeug_app import create_backend_app
    from werkzeug.serving import make_server

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    app, requests = create_backend_app("s3"), []

    def noting(environ, respond):
        requests.append((environ["PATH_INFO"], environ.get("HTTP_AUTHORIZATION", "")))
        return app(environ, respond)

    server = make_server("127.0.0.1", 0, noting, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://127.0.0.1:{server.port}", requests, iter(range(10**6))
    server.shutdown()


@pytest.fixture
def bucket(no_cloud, s3_server, monkeypatch):
    import botocore.session

    url, requests, numbers = s3_server
    for name in ("AWS_ENDPOINT_URL", "STORAGE_EMULATOR_HOST"):
        monkeypatch.setenv(name, url)
    keys = {"aws_access_key_id": "owner", "aws_secret_access_key": "owner"}
    client = botocore.session.Session().create_client("s3", "us-east-1", endpoint_url=url, **keys)
    return Bucket(client, f"bucket{next(numbers)}", requests)


def pictures(path, count, padding=0, first=0):
    """Each has its number as its label, and so many bytes that do not compress."""
    random, picture = np.random.default_rng(first), image_file(photo())
    rows = ({"image": picture, "label": first + n, "noise": random.bytes(padding)} for n in range(count))
    return write_records(path, rows)


def write_text_index(path, suffix=".idx"):
    """By walking the lengths, as DALI's tfrecord2idx does."""
    data, offset, lines = path.read_bytes(), 0, []
    while offset < len(data):
        size = int.from_bytes(data[offset : offset + 8], "little") + 16
        lines.append(f"{offset} {size}\n")
        offset += size
    path.with_suffix(suffix).write_text("".join(lines))


def write_shard_lengths(folder, **splits):
    listed = [{"name": name, "shardLengths": list(map(str, lengths))} for name, lengths in splits.items()]
    (folder / "dataset_info.json").write_text(json.dumps({"splits": listed}))
