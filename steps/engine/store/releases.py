"""Queries on the notes that say what is approved, and what is published where."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from steps.engine.store import Store
from steps.engine.store.progress import among

# Kinds of note. These are kept by slug.
APPROVAL = "approval"
POSTS = "posts"  # {environment: post}.
WITHDRAWN = "withdrawn"  # {environment: the URL that it had}.
THEIR_TAKE_DOWNS = "their take-downs"  # The environments in WITHDRAWN that others put there.
REVISIONS = "revisions"  # Those asked for, proposed and decided.
OUTDATED = "outdated"  # The reasons for those that are about a changed fact or source.
ADOPTED = "adopted"  # The blob of the text as it was when pseo adopted it.
CONFLICTS = "conflicts"
MOVED = "moved"  # Under the slug that an article had: the one that it got, and when.
MOVING_NOTES = (ADOPTED, APPROVAL, CONFLICTS, OUTDATED, REVISIONS, WITHDRAWN, THEIR_TAKE_DOWNS)
REDIRECTS = "redirects"  # Kept by environment: {an old URL: where it leads}.
FILES = "files in "  # With a folder's name added. Kept by file name.
OWN = "own "  # Before such a kind: what this clone wrote, since each may have a folder of its own.

NOT_THERE = ("unsent", "withdrawn")  # States of a post.


class SentCopy(NamedTuple):
    """The part of a post that says where its article stands."""

    state: str
    url: str
    published: str
    modified: str
    edition: str
    article: str


class RawNote(NamedTuple):
    kind: str
    key: str
    value: str  # JSON.


def notes_of(store: Store, kind: str, keys: Collection[str]) -> dict[str, Any]:
    chosen, values = among("key", keys)
    sql = f"SELECT json_group_object(key, json(value)) FROM notes WHERE kind = ? AND {chosen}"
    return dict(json.loads(store._value(sql, [kind, *values])))


def sent_copies(store: Store, slugs: Collection[str]) -> dict[str, dict[str, SentCopy]]:
    """By slug and environment: the posts that are on a site."""
    chosen, values = among("n.key", slugs)
    fields = ", ".join(f"'$.{name}'" for name in SentCopy._fields)
    text = store._value(
        f"SELECT json_group_array(json_array(n.key, p.key, json_extract(p.value, {fields}))) "
        f"FROM notes n, json_each(n.value) p WHERE n.kind = ? AND {chosen}",
        [POSTS, *values],
    )
    found: defaultdict[str, dict[str, SentCopy]] = defaultdict(dict)
    for slug, environment, copy in json.loads(text):
        if copy[0] not in NOT_THERE:
            found[slug][environment] = SentCopy._make(copy)
    return dict(found)


def slugs_with_proposals(store: Store) -> list[str]:
    sql = "SELECT json_group_array(key) FROM notes WHERE kind = ? AND json_array_length(value, ?)"
    return list(json.loads(store._value(sql, [REVISIONS, "$.waiting"])))


def posted_slugs(store: Store) -> list[str]:
    sql = "SELECT json_group_array(key) FROM notes WHERE kind = ?"
    return list(json.loads(store._value(sql, [POSTS])))


def post_rows(store: Store, *paths: str, environment: str | None = None) -> list[list[Any]]:
    """Each post's slug, environment, state and these fields. Far quicker than whole posts."""
    text = store._value(
        "SELECT json_group_array(json_array(n.key, p.key, "
        f"json_extract(p.value, '$.state'{', ?' * len(paths)}))) "
        "FROM notes n, json_each(n.value) p WHERE n.kind = ? AND p.key = coalesce(?, p.key)",
        [*(f"$.{path}" for path in paths), POSTS, environment],
    )
    return sorted([slug, name, *values] for slug, name, values in json.loads(text))


def post_values(store: Store, environment: str, *paths: str) -> dict[str, list[Any]]:
    """By slug, in order: some fields of each post that is there."""
    rows = post_rows(store, *paths, environment=environment)
    return {slug: values for slug, _, state, *values in rows if state not in NOT_THERE}


def live_pages(store: Store, environment: str, moment: str) -> dict[str, str]:
    """By slug, as JSON: the URL, title, keywords, pillar and cluster of what is public then."""
    rows = store._query(
        "SELECT n.key, json_extract(p.value, '$.url', '$.title', '$.keywords', '$.pillar', "
        "'$.cluster') FROM notes n, json_each(n.value) p WHERE n.kind = ? AND p.key = ? "
        "AND json_extract(p.value, '$.url') != '' AND CASE json_extract(p.value, '$.state') "
        "WHEN 'published' THEN 1 WHEN 'scheduled' THEN json_extract(p.value, '$.published') <= ? "
        "END ORDER BY n.key",
        [POSTS, environment, moment],
    )
    return dict(map(tuple, rows))


def built_blobs(
    store: Store, stage: str, name: str, slugs: Collection[str], side: str = "files"
) -> dict[str, str]:
    """By slug: one of the `files` of the stage's last success, or one of its `inputs`."""
    chosen, values = among("r.slug", slugs)
    text = store._value(
        "SELECT json_group_object(r.slug, json_extract(s.result, ?)) FROM records r JOIN results s "
        "ON (s.slug, s.stage, s.key) = (r.slug, r.stage, r.good_key) "
        f"WHERE r.stage = ? AND {chosen}",
        [f'$.{side}."{name}"', stage, *values],
    )
    return dict(json.loads(text))


def pinned_blobs(store: Store, name: str, slugs: Collection[str]) -> dict[str, str]:
    """By slug: the pin of one file."""
    chosen, values = among("slug", slugs)
    sql = f"SELECT json_group_object(slug, digest) FROM pins WHERE name = ? AND {chosen}"
    return dict(json.loads(store._value(sql, [name, *values])))


def has_blob(store: Store, name: str) -> bool:
    store.fetch([name])
    return bool(store._value("SELECT 1 FROM blobs WHERE digest = ?", [name]))


def release_notes(store: Store) -> list[RawNote]:
    """All that the store knows of approvals and sites."""
    rows = store._query(
        "SELECT kind, key, value FROM notes WHERE kind IN (?, ?, ?, ?, ?) OR kind GLOB ?",
        [APPROVAL, POSTS, WITHDRAWN, ADOPTED, REDIRECTS, f"{FILES}*"],
    )
    return list(map(RawNote._make, rows))


def restore_release_notes(store: Store, notes: Iterable[tuple[str, str, object]]) -> None:
    # An approval may have been withdrawn since, and a post renamed.
    store._query("DELETE FROM notes WHERE kind IN (?, ?, ?)", [APPROVAL, POSTS, WITHDRAWN])
    for note in notes:
        store.save_note(*note)
