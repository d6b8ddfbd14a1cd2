"""linkbank/learnt.jsonl: what `pseo links import` has learnt from the pages' text."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from pydantic import TypeAdapter

from steps.base.errors import InputError
from steps.base.files import decode, write_atomically
from steps.base.urls import page_key
from steps.content.model import PageProfile

FILE = "linkbank/learnt.jsonl"
VERSION = 1
TERMS = re.compile(r"(?:[^\s:]++:[1-9]\d{0,9}+:[1-9]\d{0,9}+(?: |\Z))*+")


def read_profiles(data: bytes) -> dict[str, PageProfile]:
    """By `page_key`."""
    lines = enumerate(decode(data, FILE).split("\n"), 1)
    profiles, reader = {}, TypeAdapter(PageProfile)
    for number, line in (pair for pair in lines if pair[1].strip()):
        try:
            fields = json.loads(line)
            if fields["version"] > VERSION:
                raise InputError(f"{FILE} is from a newer pseo. Upgrade pseo to read it.")
            profiles[page_key(fields["url"])] = profile = reader.validate_python(fields)
            if not TERMS.fullmatch(profile.terms):
                raise ValueError
        except (ValueError, LookupError, TypeError):
            raise InputError(
                f"{FILE}:{number} is damaged. Delete the file, and import the site's pages again."
            ) from None
    return profiles


def write_profiles(root: Path, profiles: Mapping[str, PageProfile]) -> None:
    """By address, each on a line, so that git shows and merges them by page."""
    writer = TypeAdapter(PageProfile)
    lines = (
        {"version": VERSION, "url": url, **writer.dump_python(profile, exclude_defaults=True)}
        for url, profile in profiles.items()
    )
    text = "".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in lines)
    write_atomically(root / FILE, text.encode(errors="replace"))
