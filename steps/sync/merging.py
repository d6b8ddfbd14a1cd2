"""What a row becomes when it has changed both here and in the remote.

Unless a rule says otherwise, the change that reached the remote first stands.
"""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from steps.engine.store.records import DECISION
from steps.engine.store.releases import (
    APPROVAL,
    CONFLICTS,
    OUTDATED,
    POSTS,
    REDIRECTS,
    REVISIONS,
    WITHDRAWN,
)
from steps.engine.store.sharing import TABLES, SharedRow

if TYPE_CHECKING:
    from steps.sync.merging_edits import EditMerger


class Sides(NamedTuple):
    """None is a value that is not there."""

    base: Any
    ours: Any
    theirs: Any

    def merged(self, clash: Callable[["Sides"], Any] = lambda sides: sides.theirs) -> Any:
        if self.ours in (self.base, self.theirs):
            return self.theirs
        return self.ours if self.theirs == self.base else clash(self)

    def part(self, name: str) -> "Sides":
        return Sides(*((side or {}).get(name) for side in self))


def merge_row(row: SharedRow, sides: Sides, edits: "EditMerger") -> str | None:
    first, *rest = json.loads(row.key)
    rules: dict[object, Callable[[Sides], Any]] = {
        "pins": lambda sides: edits.pins(first, sides),
        "takes": lambda sides: max(sides.theirs or [], sides.ours or []) or None,
        "attempts": _further(lambda a: [a["outcome"] not in ("running", "interrupted")]),
        "ledger": _further(_how_far_a_call_came),
        ("notes", APPROVAL): lambda sides: edits.approval(rest[0], sides),
        ("notes", DECISION): lambda sides: edits.decision(rest[0], sides),
        ("notes", REVISIONS): _everything_of_both,
        **{("notes", k): lambda s: _everything_of_both(s) or None for k in (OUTDATED, CONFLICTS)},
        **{("notes", kind): _by_name for kind in (POSTS, WITHDRAWN, REDIRECTS)},
    }

    def clash(texts: Sides) -> str | None:
        if not (rule := rules.get(row.table) or rules.get((row.table, first))):
            return row.value
        values = Sides(*(text and json.loads(text) for text in texts))
        if row.table in ("attempts", "ledger"):
            columns = TABLES[row.table].columns
            named = Sides(*(v and dict(zip(columns, v, strict=False)) for v in values))
            return row.value if rule(named) is named.theirs else str(texts.ours)
        merged = rule(values)
        return row.value if merged == values.theirs else merged and json.dumps(merged)

    value: str | None = sides.merged(clash)
    return value


def _further(progress: Callable[[dict[str, Any]], list[bool]]) -> Callable[[Sides], Any]:
    """One machine may have given up on what another then finished."""
    return lambda sides: max(sides.theirs, sides.ours, key=lambda s: progress(s) if s else [])


def _how_far_a_call_came(call: dict[str, Any]) -> list[bool]:
    state = call["state"]
    return [bool(call["reply"]), state == "settled", state == "unknown", bool(call["error"])]


def _by_name(sides: Sides, clash: Callable[[Sides], Any] = lambda sides: sides.theirs) -> Any:
    names = {**(sides.theirs or {}), **(sides.ours or {})}
    parts = {name: sides.part(name).merged(clash) for name in names}
    return {name: part for name, part in parts.items() if part is not None} or None


def _everything_of_both(sides: Sides) -> Any:
    """Lists gain and lose what either did. Of two single values ours, the later, stands."""
    either = sides.ours or sides.theirs
    if isinstance(either, list):
        base, ours, theirs = (side or [] for side in sides)
        kept = [item for item in theirs if item in ours or item not in base]
        return kept + [item for item in ours if item not in base and item not in kept]
    if isinstance(either, dict) and "schema_version" in either:
        return _by_name(sides, _everything_of_both)
    if isinstance(either, dict) and "text" not in either:  # By id, unlike one `Accepted`.
        return _by_name(sides) or {}
    return sides.ours
