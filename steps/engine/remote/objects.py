"""Named objects in a folder or a bucket."""

import os
import re
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from obstore.exceptions import AlreadyExistsError, BaseError
from obstore.store import LocalStore, S3Store

from steps.base.errors import InputError, RemoteUnreachable
from steps.base.lazy import cached_property
from steps.base.slow_work import working
from steps.settings.publish import BUCKET
from steps.settings.remote import RemoteSettings

K = TypeVar("K")
T = TypeVar("T")
AT_ONCE = 64
DOWN_SECONDS = 2.0  # For so long after a failure, requests fail at once.


class ObjectFacts(NamedTuple):
    size: int
    time: float  # When it was written, by the remote's clock.


class Objects:
    def __init__(self, settings: RemoteSettings, root: Path) -> None:
        self.url, self._settings = settings.url, settings
        self._folder = None if self.url.startswith(BUCKET) else root / Path(self.url).expanduser()
        self._failed = -DOWN_SECONDS, ""  # When, and how.

    @cached_property
    def _store(self) -> LocalStore | S3Store:
        return LocalStore(self._folder) if self._folder else _bucket(self._settings)

    def make_folder(self) -> None:
        """For a remote that was never used. Later, a missing folder is a drive that is away."""
        if self._folder:
            with suppress(OSError):  # The first request says why.
                self._folder.mkdir()

    @contextmanager
    def _reaching(self) -> Iterator[LocalStore | S3Store]:
        if time.monotonic() - self._failed[0] < DOWN_SECONDS:
            raise RemoteUnreachable(self._failed[1])
        try:
            self._require_folder()
            yield self._store
            self._require_folder()
        except (BaseError, OSError) as error:
            message = f"The remote {self.url} cannot be used: {_cause(error)}."
            if not self._folder:
                self._failed = time.monotonic(), message
            raise RemoteUnreachable(message) from None

    def _require_folder(self) -> None:
        """Or a read would find an empty remote, and a write would begin a new one."""
        if self._folder and not self._folder.is_dir():
            raise RemoteUnreachable(
                f"The remote {self.url} cannot be used: there is no such folder. Check "
                "`remote.url`, and that its drive is mounted."
            )

    def read(self, name: str) -> bytes | None:
        with self._reaching() as store:
            try:
                return bytes(store.get(name).bytes())
            except FileNotFoundError:
                return None

    def create(self, name: str, data: bytes) -> bool:
        """False if the name is taken. Of several who try at once, exactly one succeeds."""
        with self._reaching() as store:
            try:
                store.put(name, data, mode="create")
            except AlreadyExistsError:
                return False
            return True

    def replace(self, name: str, data: bytes) -> None:
        with self._reaching() as store:
            store.put(name, data)

    def listing(self, folder: str, after: str = "") -> dict[str, ObjectFacts]:
        """By name within the folder."""
        with self._reaching() as store:
            found = store.list(folder, offset=f"{folder}/{after}" if after else None).collect()
        return {
            each["path"].removeprefix(f"{folder}/"): ObjectFacts(
                each["size"], each["last_modified"].timestamp()
            )
            for each in found
        }


@cache
def objects_at(settings: RemoteSettings, root: Path) -> Objects:
    """One set of connections for a process, however many requests the dashboard answers."""
    return Objects(settings, root)


def at_once(work: str, request: Callable[[K], T], items: Collection[K]) -> Iterator[T]:
    """A request's time is nearly all waiting. The answers come in order."""
    if len(items) < 2:
        yield from map(request, items)
        return
    pool, waiting = ThreadPoolExecutor(AT_ONCE), list(items)
    try:
        with working(work, len(items)) as progress:
            for start in range(0, len(waiting), 32 * AT_ONCE):  # So that few answers are held.
                for answer in pool.map(request, waiting[start : start + 32 * AT_ONCE]):
                    yield answer
                    progress.done += 1
    finally:
        pool.shutdown(cancel_futures=True)


def _bucket(settings: RemoteSettings) -> S3Store:
    """boto3 finds the credentials, as it does for a site in a bucket."""
    try:
        from botocore.exceptions import BotoCoreError
        from obstore.auth.boto3 import Boto3CredentialProvider
    except ImportError:
        raise InputError("A remote in S3 needs an extra: pip install 'pseo[s3]'.") from None
    try:
        credentials = Boto3CredentialProvider()
    except (BotoCoreError, ValueError) as error:
        found = isinstance(error, BotoCoreError)
        raise OSError(str(error) if found else "no AWS credentials were found") from None
    name, _, prefix = settings.url.removeprefix(BUCKET).partition("/")
    named = settings.endpoint_url or os.getenv("AWS_ENDPOINT_URL_S3")
    return S3Store(
        name,
        prefix=prefix or None,
        config={"aws_endpoint_url_s3": named} if named else {},
        credential_provider=credentials,
        client_options={
            "allow_http": True,
            "connect_timeout": "2s",
            "read_timeout": "60s",
            "timeout": "30m",
        },
        retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=3)},
    )


def _cause(error: Exception) -> str:
    """Never a server's whole answer, which may repeat the signed request and its token."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    text = str(error)
    if code := re.search(r"<Code>(\w+)</Code>", text):
        return f"it answered {code[1]}"
    if status := re.search(r"status code: (\d+)", text):
        return f"it answered HTTP {status[1]}"
    if "error sending request" in text or "timed out" in text:
        return "it does not answer"
    return text.partition("\n")[0].removeprefix("Generic ").rstrip(".")[:200]
