"""What each file in cache/ is known to hold, and the stamps that prove an article current."""

import json
from collections.abc import Collection, Mapping
from typing import NamedTuple

from steps.engine.store import Store


class FileDigests(NamedTuple):
    held: str | None = None
    incoming: str | None = None  # Recorded before a write, so that a crash fakes no edit.


class Stamp(NamedTuple):
    digest: str  # Of all but the prompts and the link bank.
    files: str  # The workspace files that it covers, one to a line.
    listing: bytes  # Of the article's folder.
    prompts: str
    bank: str
    links: str = ""  # Of the part of the bank that could change the article, if that is known.


def digests_of(store: Store, slug: str) -> dict[str, FileDigests]:
    rows = store._query("SELECT name, digest, incoming FROM targets WHERE slug = ?", [slug])
    return {name: FileDigests(held, incoming) for name, held, incoming in rows}


def save_incoming(store: Store, slug: str, files: Mapping[str, str]) -> None:
    with store.transaction():
        for name, blob in files.items():
            store._query(
                "INSERT INTO targets VALUES (?, ?, NULL, ?) "
                "ON CONFLICT DO UPDATE SET incoming = excluded.incoming",
                [slug, name, blob],
            )


def save_held(store: Store, slug: str, name: str, blob: str) -> None:
    store._query("REPLACE INTO targets VALUES (?, ?, ?, NULL)", [slug, name, blob])


def stamps_of(store: Store, slugs: Collection[str]) -> dict[str, Stamp]:
    rows = store._query(
        "SELECT slug, stamp, files, listing, prompts, bank, links FROM stamps "
        "WHERE slug IN (SELECT value FROM json_each(?))",
        [json.dumps(list(slugs))],
    )
    return {slug: Stamp(*parts) for slug, *parts in rows}


def save_stamp(store: Store, slug: str, stamp: Stamp) -> None:
    store._query("REPLACE INTO stamps VALUES (?, ?, ?, ?, ?, ?, ?)", [slug, *stamp])


def carry_over(store: Store, slug: str, stage: str, key: str, bank: str) -> None:
    """A stamped article's result also stands under `key`, which it has with another bank.

    The result keeps the inputs that it was made from, so no file in cache/ changes.
    """
    with store.transaction():
        if store._query("UPDATE stamps SET bank = ? WHERE slug = ? RETURNING 1", [bank, slug]):
            values = [slug, stage, key]
            store._query(
                "REPLACE INTO results (slug, stage, key, result) SELECT slug, stage, ?3, result "
                "FROM records JOIN results USING (slug, stage, key) WHERE slug = ?1 AND stage = ?2",
                values,
            )
            store._query(
                "UPDATE records SET key = ?3, good_key = ?3 WHERE slug = ?1 AND stage = ?2", values
            )
