"""Reading what people saved, and writing so that a crash leaves no half file."""

import hashlib
import json
import os
import re
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import pydantic_core
from w3lib.encoding import read_bom

from steps.base.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

PART_SUFFIX = ".pseo-part"
DELETERS = 8
FENCE_OR_CONFLICT = re.compile(r'^(?: {0,3}(```|~~~)|"?<{7}(?!<))', re.M)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def fingerprint(value: object) -> str:
    """The digest of JSON data."""
    return digest(canonical(value))


def canonical(value: object) -> bytes:
    return json.dumps(value, sort_keys=True).encode()


def to_json(value: object) -> str:
    return pydantic_core.to_json(value, indent=2).decode() + "\n"


def decode(data: bytes, name: object) -> str:
    """Text with plain newlines, from UTF-8 or from whatever a byte order mark names."""
    encoding, mark = read_bom(data)
    try:
        return (
            data[len(mark or b"") :]
            .decode(encoding or "utf-8")
            .replace("\r\n", "\n")
            .replace("\r", "\n")
        )
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}:{line} is not UTF-8 text. Save the file as UTF-8.") from None


def without_conflicts(text: str, name: object) -> str:
    """Refuses a file that git could not merge. In a code block the markers are an example."""
    fence = None
    for found in FENCE_OR_CONFLICT.finditer(text) if "<<<<<<<" in text else ():
        if not (found[1] or fence):
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(
                f"{name}:{line} has a git conflict marker. Keep the lines you want, and delete "
                "the lines that start with <<<<<<<, ======= and >>>>>>>."
            )
        if found[1] and fence in (None, found[1]):
            fence = None if fence else found[1]
    return text


def read_text(path: Path) -> str:
    return without_conflicts(decode(path.read_bytes(), path), path)


def write_atomically(path: Path | str, data: bytes) -> None:
    """Without pathlib, which would take longer than the writing."""
    folder, name = os.path.split(path)
    part = f"{folder or '.'}/.{name}.{threading.get_native_id()}{PART_SUFFIX}"
    if not os.path.isdir(folder):  # noqa: PTH112
        Path(folder).mkdir(parents=True, exist_ok=True)
    try:
        with open(part, "wb") as file:  # noqa: PTH123
            file.write(data)
        os.replace(part, path)  # noqa: PTH105
    except OSError:
        Path(part).unlink(missing_ok=True)
        raise


def delete_files(paths: Sequence[str]) -> None:
    """Those that are there."""
    _side_by_side(os.unlink, paths, FileNotFoundError)


def delete_empty_folders(paths: Sequence[str]) -> None:
    _side_by_side(os.rmdir, paths, OSError)


def _side_by_side(
    delete: Callable[[str], None], paths: Sequence[str], harmless: type[OSError]
) -> None:
    """A disk may take a while to free each."""

    def each(some: Sequence[str]) -> None:
        for path in some:
            with suppress(harmless):
                delete(path)

    if len(paths) <= DELETERS:
        each(paths)
    else:
        list(_deleters().map(each, (paths[n::DELETERS] for n in range(DELETERS))))


@cache
def _deleters() -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(DELETERS)
