"""One row per HTTP try: opened before it is sent, settled with its reply."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from steps.base.calls import Call, Reply
from steps.base.secrets import mask, mask_content
from steps.engine.store import Store, now, spool
from steps.engine.store.records import abandoned


class Payer(NamedTuple):
    slug: str
    stage: str
    attempt: int | None = None
    take: int = 0


class Ledger:
    def __init__(self, store: Store) -> None:
        self.store = store

    def open(self, request: str, payer: Payer, call: Call[Any], state: str = "open") -> int:
        with self.store.transaction():
            row = {
                "request": request,
                "slug": payer.slug,
                "stage": payer.stage,
                "attempt": payer.attempt,
                "purpose": call.purpose,
                "round": call.round,
                "provider": call.service.name,
                "model": call.model,
                "state": state,
                "start": now(),
                "reserved_micro_usd": call.worst_micro_usd,
                "units": call.worst_units,
                "prompt": self.store.save_blob(json.dumps(call.identity).encode()),
            }
            marks = ", ".join("?" * len(row))
            sql = f"INSERT INTO ledger ({', '.join(row)}) VALUES ({marks}) RETURNING id"
            return int(self.store._value(sql, list(row.values())))

    def settle(self, entry: int, reply: Reply) -> bytes:
        """Returns the body as stored."""
        body = mask_content(reply.body)
        usage = reply.usage
        with self.store.transaction(durable=True):
            self._close(
                entry,
                state="unknown" if reply.micro_usd is None else "settled",
                reply=self.store.save_blob(body),
                error=None,  # Another machine may have given it up for lost.
                micro_usd=reply.micro_usd,
                units=reply.units,
                request_id=reply.request_id and mask(reply.request_id),
                input_tokens=usage and usage.input,
                output_tokens=usage and usage.output,
                cached_tokens=usage and usage.cached,
                reasoning_tokens=usage and usage.reasoning,
            )
        return body

    def settle_or_spool(self, entry: int, request: str, reply: Reply, room: spool.Room) -> bytes:
        try:
            return self.settle(entry, reply)
        except sqlite3.DatabaseError:
            request_id = reply.request_id and mask(reply.request_id)
            masked = replace(reply, body=mask_content(reply.body), request_id=request_id)
            room.fill(entry, request, masked)
            raise

    def settle_spooled(self) -> None:
        for path, entry, request, reply in spool.spooled(self.store):
            sql = "SELECT 1 FROM ledger WHERE id = ? AND request = ? AND reply IS NULL"
            if self.store._value(sql, [entry, request]):
                self.settle(entry, reply)
            path.unlink(missing_ok=True)

    def fail(self, entry: int, error: str, maybe_billed: bool) -> None:
        if maybe_billed:
            self._close(entry, state="unknown", error=mask(error))
        else:
            self._close(entry, state="settled", error=mask(error), micro_usd=0, units=0)

    def _close(self, entry: int, **columns: object) -> None:
        assignments = ", ".join(f"{name} = ?" for name in columns)
        self.store._query(
            f'UPDATE ledger SET {assignments}, "end" = ? WHERE id = ?',
            [*columns.values(), now(), entry],
        )

    def reject(self, request: str, error: str) -> None:
        self.store._query(
            "UPDATE ledger SET error = ? WHERE request = ? AND error IS NULL AND reply IS NOT NULL",
            [mask(error), request],
        )

    def usable_reply(self, request: str) -> bytes | None:
        blob = self.store._value(
            "SELECT reply FROM ledger WHERE request = ? AND reply IS NOT NULL AND error IS NULL",
            [request],
        )
        return self.store.blob(blob) if blob else None

    def has_replies(self, slug: str) -> bool:
        sql = "SELECT 1 FROM ledger WHERE slug = ? AND reply IS NOT NULL LIMIT 1"
        return bool(self.store._value(sql, [slug]))

    def requests_of(self, slug: str) -> Iterator[object]:
        """What was sent for an article and answered, newest first."""
        sql = "SELECT prompt FROM ledger WHERE slug = ? AND reply IS NOT NULL ORDER BY id DESC"
        return (json.loads(self.store.blob(blob)) for (blob,) in self.store._query(sql, [slug]))

    def is_batched(self, request: str) -> bool:
        sql = "SELECT 1 FROM ledger WHERE request = ? AND state = 'batched'"
        return bool(self.store._value(sql, [request]))

    def rejections(self, request: str, since: int) -> list[str]:
        rows = self.store._query(
            "SELECT error FROM ledger WHERE request = ? AND id > ? AND reply IS NOT NULL",
            [request, since],
        )
        return [error for (error,) in rows]

    def charges_since(self, entry: int) -> list[tuple[str, int, int]]:
        """By slug: dollars and units, with every unsettled call at its worst case."""
        rows = self.store._query(
            "SELECT slug, sum(coalesce(micro_usd, reserved_micro_usd)), sum(units) FROM ledger "
            "WHERE id > ? AND NOT theirs GROUP BY slug",
            [entry],
        )
        return [(slug, micro_usd, units) for slug, micro_usd, units in rows]

    def cost_of_replies(self, request: str) -> int | None:
        """Rejected replies count too. None when any has no known price."""
        rows = self.store._query(
            "SELECT micro_usd FROM ledger WHERE request = ? AND reply IS NOT NULL", [request]
        )
        return total(*(cost for (cost,) in rows))

    def seconds_of_replies(self, request: str) -> float:
        sql = (
            'SELECT 86400 * total(julianday("end") - julianday(start)) FROM ledger '
            "WHERE request = ? AND reply IS NOT NULL"
        )
        return round(float(self.store._value(sql, [request])), 3)

    def close_abandoned(self, leased: Collection[str] | None = None) -> None:
        """This machine's open calls, or else anybody's for the slugs that are not `leased`."""
        if leased is None:
            self.settle_spooled()
            spool.clear(self.store)
        chosen, values = abandoned(leased)
        self.store._query(
            "UPDATE ledger SET state = 'unknown', error = 'the build was killed' "
            f"WHERE state = 'open' AND {chosen}",
            values,
        )

    def name_of(self, entry: int) -> tuple[str, str]:
        """Unlike its id, this is the same in every store."""
        row = self.store._query("SELECT request, start FROM ledger WHERE id = ?", [entry])[0]
        return row[0], row[1]

    def named(self, request: str, start: str) -> tuple[int, str]:
        """The entry and its slug."""
        sql = "SELECT id, slug FROM ledger WHERE request = ? AND start = ?"
        row = self.store._query(sql, [request, start])[0]
        return row[0], row[1]


def total(*costs: int | None) -> int | None:
    """A sum with an unknown part is unknown."""
    return None if None in costs else sum(cost or 0 for cost in costs)
