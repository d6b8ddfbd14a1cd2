"""Sums over the ledger."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from steps.base.messages import count
from steps.base.money import dollars, spending
from steps.engine.store import Store
from steps.engine.store.spool import spooled

GROUPS = {
    "article": "slug",
    "stage": "stage",
    "call": "purpose",
    "round": "round",
    "model": "provider || '/' || model",
    "day": "substr(start, 1, 10)",
}
UNSETTLED = "('unknown', 'batched')"
SUMS = (
    "count(*), total(input_tokens), total(output_tokens), total(cached_tokens), "
    f"total(reasoning_tokens), total(units), total(micro_usd), total(state IN {UNSETTLED}), "
    f"total(iif(state IN {UNSETTLED}, reserved_micro_usd, 0)), "
    "total(iif(state = 'open', reserved_micro_usd, 0))"
)


@dataclass(frozen=True)
class Spending:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    search_units: int = 0
    settled_micro_usd: int = 0
    unknown_calls: int = 0
    unknown_micro_usd: int = 0  # What was reserved for them.
    pending_micro_usd: int = 0  # Reserved for the calls that have had no reply yet.

    @property
    def cost(self) -> str:
        ended = spending(self.settled_micro_usd, self.unknown_calls, self.unknown_micro_usd)
        if not self.pending_micro_usd:
            return ended
        pending = f"up to {dollars(self.pending_micro_usd)} pending"
        return f"{ended} + {pending}" if self.settled_micro_usd or self.unknown_calls else pending

    @property
    def in_words(self) -> str:
        return self.cost + (f" and {self.search_units:,} search units" if self.search_units else "")

    @property
    def statement(self) -> str:
        """For the end of a command that quoted a price."""
        if not self.unknown_calls:
            return f"Cost: {self.in_words}."
        return (
            f"Cost: {self.in_words}. No reply gave the cost of {count(self.unknown_calls, 'call')}"
            ", counting retries. Such calls may be billed, and a quote does not cover them."
        )


def last_entry(store: Store) -> int:
    return int(store._value("SELECT max(id) FROM ledger") or 0)


def spent_since(store: Store, entry: int) -> Spending:
    """On this machine. With the replies that a full disk has kept out of the ledger for now."""
    sql = f"SELECT {SUMS} FROM ledger WHERE id > ? AND NOT theirs"
    spent = Spending(*map(int, store._query(sql, [entry])[0]))
    costs = [each.reply.micro_usd for each in spooled(store) if each.entry > entry]
    return replace(
        spent,
        settled_micro_usd=spent.settled_micro_usd + sum(filter(None, costs)),
        unknown_calls=spent.unknown_calls + costs.count(None),
        pending_micro_usd=0 if costs else spent.pending_micro_usd,
    )


def spent_by(
    store: Store, groups: Sequence[str], slugs: Sequence[str] | None = None
) -> dict[tuple[str, ...], Spending]:
    """With no groups, the one key is (). `slugs=None` includes rows that were since removed."""
    columns = [GROUPS[group] for group in groups]
    where = "" if slugs is None else "WHERE slug IN (SELECT value FROM json_each(?))"
    grouping = f"GROUP BY {', '.join(columns)}" if columns else ""
    rows = store._query(
        f"SELECT {', '.join([*columns, SUMS])} FROM ledger {where} {grouping}",
        [] if slugs is None else [json.dumps(slugs)],
    )
    size = len(columns)
    return {tuple(map(str, row[:size])): Spending(*map(int, row[size:])) for row in rows}


def ledger_rows(store: Store, slugs: Sequence[str] | None) -> list[dict[str, object]]:
    rows = store._query(
        "SELECT id, slug, stage, purpose, round, attempt, provider, model, state, input_tokens, "
        'output_tokens, cached_tokens, reasoning_tokens, units, request_id, start, "end", '
        "micro_usd, reserved_micro_usd, error FROM ledger "
        "WHERE ?1 = 'null' OR slug IN (SELECT value FROM json_each(?1)) ORDER BY id",
        [json.dumps(slugs)],
    )
    return [dict(row) for row in rows]
