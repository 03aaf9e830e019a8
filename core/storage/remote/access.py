"""How a bucket or a server is reached: as the public, or as the user whom their own tools have signed in."""

from __future__ import annotations

import base64
import os
import shutil
import subprocess
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from obstore.store import GCSStore, HTTPStore, S3Store

Store = GCSStore | HTTPStore | S3Store
SILENCE_SECONDS = 8.0
"""A link may be as slow as it likes, but one that is silent for longer is given up."""
# A token from gcloud may have little of its hour left.
_TOKEN_LIFE = timedelta(minutes=10)
_GCLOUD_SECONDS = 30
_regions: dict[str, str] = {}


class NoCredentials(Exception):
    pass


def _settings(**client: Any) -> dict[str, Any]:
    """obstore does not retry a cut body without an ETag, so all retrying is left to `requests`."""
    timeouts = {"timeout": timedelta(days=1), "read_timeout": timedelta(seconds=SILENCE_SECONDS)}
    return {"client_options": {"allow_http": True, **timeouts, **client}, "retry_config": {"max_retries": 0}}


@lru_cache(64)
def web_store(url: str) -> Store:
    """Of one file, whose key is empty."""
    parts, headers = urlsplit(url), {}
    user, _, host = parts.netloc.rpartition("@")
    if user:
        headers["Authorization"] = f"Basic {base64.b64encode(unquote(user).encode()).decode()}"
    return HTTPStore(parts._replace(netloc=host, fragment="").geturl(), **_settings(default_headers=headers))


@lru_cache(64)
def bucket_store(scheme: str, bucket: str, signed: bool) -> Store:
    """Raises NoCredentials."""
    return (_s3_store if scheme == "s3" else _gcs_store)(bucket, signed)


def forget_stores() -> None:
    """The user may have signed in since."""
    for each in (web_store, bucket_store, _aws_session):
        each.cache_clear()
    _regions.clear()


@lru_cache(1)
def _aws_session() -> Any:
    import botocore.session

    return botocore.session.Session()


def _s3_endpoint() -> str | None:
    named = (
        os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL") or os.environ.get("AWS_ENDPOINT")
    )
    return named or _aws_session().get_scoped_config().get("endpoint_url")


def _s3_store(bucket: str, signed: bool) -> Store:
    session, settings = _aws_session(), _settings()
    region = _regions.get(bucket) or os.environ.get("AWS_REGION") or session.get_config_variable("region")
    settings |= {"region": region or "us-east-1"} | ({"endpoint": endpoint} if (endpoint := _s3_endpoint()) else {})
    if not signed:
        return S3Store(bucket, skip_signature=True, **settings)
    if (credentials := session.get_credentials()) is None:
        raise NoCredentials

    def current() -> Any:
        keys = credentials.get_frozen_credentials()
        named = {"access_key_id": keys.access_key, "secret_access_key": keys.secret_key, "token": keys.token}
        return {**named, "expires_at": datetime.now(UTC) + _TOKEN_LIFE}

    current()  # A sign-in that has expired says so here, in botocore's own words.
    return S3Store(bucket, skip_signature=False, credential_provider=current, **settings)


def learn_region(bucket: str) -> bool:
    """Whether S3 names another region than the one that was tried. It does so even when it refuses."""
    from urllib.error import HTTPError
    from urllib.request import Request, urlopen

    region = None
    request = Request(f"{(_s3_endpoint() or 'https://s3.amazonaws.com').rstrip('/')}/{bucket}", method="HEAD")
    with suppress(OSError):
        try:
            answer = urlopen(request, timeout=SILENCE_SECONDS)
        except HTTPError as error:
            answer = error
        with answer:
            region = answer.headers["x-amz-bucket-region"]
    if not region or _regions.get(bucket) == region:
        return False
    _regions[bucket] = region
    bucket_store.cache_clear()
    return True


def _gcs_store(bucket: str, signed: bool) -> Store:
    settings = _settings()
    if host := os.environ.get("STORAGE_EMULATOR_HOST"):
        settings["base_url"] = host if "://" in host else f"http://{host}"
    if not signed:
        return GCSStore(bucket, skip_signature=True, **settings)
    usual = Path(os.environ["APPDATA"]) if os.name == "nt" else Path.home() / ".config"
    default = Path(os.environ.get("CLOUDSDK_CONFIG") or usual / "gcloud", "application_default_credentials.json")
    if file := os.environ.get("GOOGLE_APPLICATION_CREDENTIALS") or (default.is_file() and str(default)):
        return GCSStore(bucket, skip_signature=False, application_credentials=file, **settings)
    first = [_gcloud_token()]
    return GCSStore(
        bucket, skip_signature=False, credential_provider=lambda: first.pop() if first else _gcloud_token(), **settings
    )


def _find_gcloud() -> str | None:
    return shutil.which("gcloud")


def _gcloud_token() -> Any:
    if gcloud := _find_gcloud():
        command = [gcloud, "auth", "print-access-token"]
        with suppress(OSError, subprocess.SubprocessError):
            token = subprocess.check_output(
                command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, text=True, timeout=_GCLOUD_SECONDS
            )
            return {"token": token.strip(), "expires_at": datetime.now(UTC) + _TOKEN_LIFE}
    raise NoCredentials
