"""A copy, outside .pseo/, of the release records and of what is public.

A store that is restored from a backup knows the sites as they once were. It would put withdrawn
pages and older texts back and disown newer pages, so it first catches up from here.
"""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from steps.base.errors import InputError
from steps.base.files import write_atomically
from steps.base.slow_work import working
from steps.engine.store import Store
from steps.engine.store.releases import has_blob, post_rows, release_notes, restore_release_notes
from steps.workspace.releases.post import is_public

FOLDER = ".pseo-releases"  # Each public article.json and cover is in it too, named by its digest.
RECORDS = "records.jsonl"  # A header, then one note a line.
SCHEMA_VERSION = 1
COUNTER = ("releases", "count")  # The note that says how many the store has seen.


@contextmanager
def journalled(store: Store, root: Path) -> Iterator[None]:
    """Wraps a change to the release records. Needs the workspace's lock."""
    if store.has_remote:  # The remote is the copy, and a team's files would clash in git.
        yield
        return
    number = (store.note(*COUNTER) or 0) + 1
    store.save_note(*COUNTER, number)
    try:
        yield
    finally:
        _write(store, root / FOLDER, number)


@working("Recording the release")
def _write(store: Store, folder: Path, number: int) -> None:
    there, public = {path.stem for path in folder.glob("*.gz")}, _public_blobs(store)
    for blob in public - there:
        if has_blob(store, blob):
            write_atomically(folder / f"{blob}.gz", gzip.compress(store.blob(blob), 3, mtime=0))
    lines = [json.dumps({"schema_version": SCHEMA_VERSION, "releases": number})]
    lines += [f"[{json.dumps(k)}, {json.dumps(key)}, {v}]" for k, key, v in release_notes(store)]
    write_atomically(folder / RECORDS, "\n".join([*lines, ""]).encode())
    for blob in there - public:
        (folder / f"{blob}.gz").unlink()


def _public_blobs(store: Store) -> set[str]:
    return {
        blob
        for _, name, state, *blobs, images in post_rows(store, "article", "cover", "memo.images")
        if is_public(name, state)
        for blob in (*blobs, *(images or {}).values())
    }


def catch_up(store: Store, root: Path, has_remote: Callable[[], bool]) -> None:
    """Reads only one line unless the store is the older. A remote knows better, and is newer."""
    folder = root / FOLDER
    try:
        with (folder / RECORDS).open("rb") as file:
            header = json.loads(file.readline())
            if header["schema_version"] > SCHEMA_VERSION:
                raise InputError(f"{FOLDER}/ was written by a newer pseo. Upgrade pseo.")
            if header["releases"] <= (store.note(*COUNTER) or 0) or has_remote():
                return
            with store.transaction(durable=True):
                restore_release_notes(store, map(json.loads, file))
                for path in folder.glob("*.gz"):
                    if not has_blob(store, path.stem):
                        store.save_blob(gzip.decompress(path.read_bytes()))
                store.save_note(*COUNTER, header["releases"])
    except FileNotFoundError:
        pass
    except (ValueError, LookupError, TypeError, EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError(
            f"{FOLDER}/ is damaged. It is pseo's copy of what is published. Put back the newest "
            "copy you have or, if .pseo/ is not from a backup, delete it."
        ) from None
