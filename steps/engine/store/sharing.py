"""Which rows travel between machines, and which of them have changed here since they last did.

Once a store has a remote, triggers list each changed row in `unsynced`, with the value that the
remote knows. So no code that writes to the store needs to know of the remote. A row's key is made
of what it says, because ids differ from store to store.
"""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from steps.engine.store import Store
from steps.engine.store.progress import among
from steps.engine.store.releases import FILES, OWN, THEIR_TAKE_DOWNS

REMOTE = "remote"  # A kind of note: how far this store has followed the remote.
# Patterns for the kinds of note that are about this machine, or that it can make again by itself.
LOCAL_NOTES = (
    REMOTE, "store", "notices", "site asked", "page text *", "page facts *", "release *",
    "refusals *", f"{OWN}{FILES}*", THEIR_TAKE_DOWNS,
)  # fmt: skip


class SharedRow(NamedTuple):
    table: str
    key: str  # A JSON list.
    value: str | None  # JSON. None if there is no such row.


@dataclass(frozen=True)
class SharedTable:
    name: str
    key: tuple[str, ...]
    columns: tuple[str, ...]
    is_json: bool = False  # Its one column is the value.
    grouped_by: str = ""  # All of an article's rows are one value, by this column.
    has_id: bool = False
    refers: tuple[str, str, tuple[str, ...]] | None = None  # Column, table, what names the row.
    condition: str = "1"  # On a row, named `{0}`.

    def key_of(self, row: str) -> str:
        return f"json_array({', '.join(f'{row}.{name}' for name in self.key)})"

    def matches(self, values: Iterable[str]) -> str:
        return " AND ".join(f"t.{name} = {v}" for name, v in zip(self.key, values, strict=True))

    @property
    def value(self) -> str:
        parts = [f't."{name}"' for name in self.columns]
        if self.refers:
            column, table, names = self.refers
            named = f"SELECT json_array({', '.join(names)}) FROM {table} WHERE id = t.{column}"
            parts.append(f"json(({named}))")
        listed = parts[0] if self.is_json else f"json_array({', '.join(parts)})"
        grouped = f"nullif(json_group_object(t.{self.grouped_by}, {listed}), '{{}}')"
        return grouped if self.grouped_by else listed


_LEDGER = (
    "slug stage purpose round provider model state end reserved_micro_usd micro_usd units "
    "input_tokens output_tokens cached_tokens reasoning_tokens request_id prompt reply error"
)
_IS_SHARED_NOTE = " AND ".join(f"{{0}}.kind NOT GLOB '{kind}'" for kind in LOCAL_NOTES)
# A table comes after those that it refers to. A change here is a new format of the remote.
# fmt: off
TABLES = {table.name: table for table in (
    SharedTable("results", ("slug", "stage", "key"), ("result",), is_json=True),
    SharedTable("kept", ("request",), ("digest",)),
    SharedTable("takes", ("slug", "name"), ("take",)),
    SharedTable("versions", ("slug", "stage", "files"), ("origin", "saved"), has_id=True),
    SharedTable("changes", ("slug", "saved", "part", "origin"), ("author", "note"), has_id=True,
                refers=("version", "versions", ("slug", "stage", "files"))),
    SharedTable("attempts", ("slug", "stage", "start"), ("end", "outcome", "message"), has_id=True),
    SharedTable("ledger", ("request", "start"), tuple(_LEDGER.split()), has_id=True,
                refers=("attempt", "attempts", ("slug", "stage", "start"))),
    SharedTable("pins", ("slug",), ("digest",), grouped_by="name"),
    SharedTable("records", ("slug",), ("status", "key", "good_key", "message", "forgotten"),
                grouped_by="stage"),
    SharedTable("notes", ("kind", "key"), ("value",), is_json=True, condition=_IS_SHARED_NOTE),
)}
# fmt: on
MARKED = ("attempts", "ledger")  # These say whether a row is `theirs`: from another machine.


def is_tracked(store: Store) -> bool:
    return bool(store._value("SELECT 1 FROM sqlite_master WHERE name = 'new_blob'"))


def track_changes(store: Store) -> None:
    """From now on. Everything that is there counts as new to the remote."""
    with store.transaction():
        store._query("DELETE FROM unsynced")
        store._query("INSERT INTO unsynced SELECT 'blobs', digest, NULL FROM blobs")
        store._query(
            "INSERT OR IGNORE INTO notes SELECT ? || kind, key, value FROM notes WHERE kind GLOB ?",
            [OWN, f"{FILES}*"],
        )
        store._query(
            "CREATE TRIGGER IF NOT EXISTS new_blob AFTER INSERT ON blobs "
            "WHEN NOT EXISTS (SELECT 1 FROM receiving) "
            "BEGIN REPLACE INTO unsynced VALUES ('blobs', NEW.digest, NULL); END"
        )
        for table in TABLES.values():
            store._query(
                f"INSERT OR IGNORE INTO unsynced SELECT '{table.name}', {table.key_of('t')}, NULL "
                f"FROM {table.name} t WHERE {table.condition.format('t')}{_in_order(table)}"
            )
            for event, rows in (("INSERT", "NEW"), ("UPDATE", "OLD NEW"), ("DELETE", "OLD")):
                store._query(
                    f"CREATE TRIGGER IF NOT EXISTS {table.name}_{event} BEFORE {event} "
                    f"ON {table.name} WHEN NOT EXISTS (SELECT 1 FROM receiving) "
                    f"BEGIN {''.join(_noting(table, row) for row in rows.split())} END"
                )


def _noting(table: SharedTable, row: str) -> str:
    """Not OR IGNORE, which the REPLACE that fired the trigger would override."""
    key, matches = table.key_of(row), table.matches(f"{row}.{name}" for name in table.key)
    return (
        f"INSERT INTO unsynced SELECT '{table.name}', {key}, "
        f"(SELECT {table.value} FROM {table.name} t WHERE {matches}) "
        f"WHERE {table.condition.format(row)} AND NOT EXISTS "
        f"(SELECT 1 FROM unsynced WHERE name = '{table.name}' AND key = {key});"
    )


def _in_order(table: SharedTable) -> str:
    return " ORDER BY t.rowid" if table.has_id or table.name == "results" else ""


@contextmanager
def receiving(store: Store) -> Iterator[None]:
    """What is written meanwhile is not for the remote."""
    with store.transaction():
        store._query("INSERT INTO receiving VALUES (1)")
        try:
            yield
        finally:
            store._query("DELETE FROM receiving WHERE rowid = (SELECT max(rowid) FROM receiving)")


def value_of(store: Store, name: str, key: str) -> str | None:
    table = TABLES[name]
    sql = f"SELECT {table.value} FROM {name} t WHERE {table.matches('?' * len(table.key))}"
    value: str | None = store._value(sql, json.loads(key))
    return value


def put_row(store: Store, row: SharedRow) -> None:
    table, key = TABLES[row.table], json.loads(row.key)
    where = table.matches("?" * len(key))
    if row.value is None or table.grouped_by:
        store._query(f"DELETE FROM {table.name} AS t WHERE {where}", key)
    if row.value is None:
        return
    names = [f'"{name}"' for name in (*table.key, *table.columns)]
    value: Any = [row.value] if table.is_json else json.loads(row.value)
    if table.grouped_by:
        for group, columns in value.items():
            _insert(store, table.name, [*names, table.grouped_by], [*key, *columns, group])
        return
    if table.refers:
        column, other, _ = table.refers
        named = value.pop()
        sql = f"SELECT id FROM {other} t WHERE {TABLES[other].matches('???')}"
        names, value = [*names, column], [*value, named and store._value(sql, named)]
    if table.has_id:
        changed = ", ".join(f"{name} = ?" for name in names[len(key) :])
        sql = f"UPDATE {table.name} AS t SET {changed} WHERE {where} RETURNING id"
        if store._query(sql, [*value, *key]):
            return
    marked = table.name in MARKED
    _insert(store, table.name, [*names, *["theirs"] * marked], [*key, *value, *[1] * marked])


def _insert(store: Store, table: str, names: list[str], values: list[object]) -> None:
    marks = ", ".join("?" * len(names))
    store._query(f"REPLACE INTO {table} ({', '.join(names)}) VALUES ({marks})", values)


def unsynced_bases(store: Store) -> dict[tuple[str, str], str | None]:
    """By table and key, oldest change first: what the remote is known to hold."""
    rows = store._query("SELECT name, key, base FROM unsynced WHERE name != 'blobs' ORDER BY rowid")
    return {(name, key): base for name, key, base in rows}


def rows_to_send(store: Store) -> list[SharedRow]:
    """Forgets the rows that were only written again as they were."""
    changed = []
    with store.transaction():
        for (name, key), base in unsynced_bases(store).items():
            if (value := value_of(store, name, key)) == base:
                store._query("DELETE FROM unsynced WHERE name = ? AND key = ?", [name, key])
            else:
                changed.append(SharedRow(name, key, value))
    return changed


def note_remote_value(store: Store, row: SharedRow) -> None:
    """The row stays to be sent, if it is different here."""
    if value_of(store, row.table, row.key) == row.value:
        store._query("DELETE FROM unsynced WHERE name = ? AND key = ?", row[:2])
    else:
        sql = "INSERT INTO unsynced VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET base = excluded.base"
        store._query(sql, row)


def remote_rows(store: Store) -> list[SharedRow]:
    """All that the remote holds, as of the last entry that was read."""
    with store.transaction():
        known = {}
        for table in TABLES.values():
            for key, value in store._query(
                f"SELECT {table.key_of('t')}, {table.value} FROM {table.name} t "
                f"WHERE {table.condition.format('t')}{_in_order(table)}"
                + " GROUP BY t.slug"
                * bool(table.grouped_by)
            ):
                known[table.name, key] = value
        known |= unsynced_bases(store)
    return [SharedRow(name, key, value) for (name, key), value in known.items() if value]


def rename_unsynced(store: Store, old: str, new: str, notes: Collection[str]) -> None:
    """Changes that wait to be sent follow an article that another machine has renamed."""
    for name, key in unsynced_bases(store):
        parts = json.loads(key)
        at = 1 if name == "notes" and parts[0] in notes else 0
        if parts[at] == old and (at or TABLES[name].key[0] == "slug"):
            store._query(
                "UPDATE OR REPLACE unsynced SET key = json_set(key, ?, ?) "
                "WHERE name = ? AND key = ?",
                [f"$[{at}]", new, name, key],
            )


def blobs_to_send(store: Store, everything: bool = False) -> list[str]:
    sql = "SELECT key FROM unsynced WHERE name = 'blobs'"
    return [name for (name,) in store._query("SELECT digest FROM blobs" if everything else sql)]


def note_blobs_sent(store: Store, names: Collection[str]) -> None:
    chosen, values = among("key", names)
    store._query(f"DELETE FROM unsynced WHERE name = 'blobs' AND {chosen}", values)


def packed_blob(store: Store, name: str) -> bytes | None:
    """As it is stored. None if it is gone, or damaged, as others must not be given that."""
    if store._unpacked(name) is None:
        return None
    data: bytes = store._value("SELECT data FROM blobs WHERE digest = ?", [name])
    return data


def current_blobs(store: Store, slugs: Collection[str]) -> list[str]:
    """The files of these articles as they stand, which is all that cache/ needs."""
    chosen, values = among("r.slug", slugs)
    rows = store._query(
        "SELECT f.value FROM records r JOIN results s USING (slug, stage, key), "
        f"json_each(s.result, '$.files') f WHERE {chosen} "
        f"UNION SELECT digest FROM pins r WHERE {chosen}",
        values * 2,
    )
    return [name for (name,) in rows]


def standing_of(store: Store, slug: str) -> list[str | None]:
    """Differs once anybody has built or pinned something of the article."""
    return [value_of(store, table, json.dumps([slug])) for table in ("records", "pins")]
