"""How far articles have come, read for many at once."""

import json
from collections.abc import Collection, Sequence
from typing import Any, Literal, NamedTuple

from steps.engine.store import Store

Status = Literal["pending", "running", "completed", "failed"]


class StageState(NamedTuple):
    slug: str
    stage: str
    status: Status
    message: str


def among(column: str, slugs: Collection[str]) -> tuple[str, list[str]]:
    """A condition and its values."""
    return f"{column} IN (SELECT value FROM json_each(?))", [json.dumps(list(slugs))]


def stage_states(store: Store, slugs: Collection[str]) -> list[StageState]:
    chosen, values = among("slug", slugs)
    rows = store._query(f"SELECT slug, stage, status, message FROM records WHERE {chosen}", values)
    return list(map(StageState._make, rows))


def unfinished_stages(store: Store) -> list[StageState]:
    sql = "SELECT slug, stage, status, message FROM records WHERE status != 'completed'"
    return list(map(StageState._make, store._query(sql)))


def completed(store: Store, stage: str, slugs: Collection[str]) -> list[str]:
    chosen, values = among("slug", slugs)
    text = store._value(
        "SELECT json_group_array(slug) FROM records "
        f"WHERE stage = ? AND status = 'completed' AND {chosen}",
        [stage, *values],
    )
    return list(json.loads(text))


def ever_completed(store: Store, stage: str) -> set[str]:
    """The slugs for which the stage has a last success."""
    sql = "SELECT json_group_array(slug) FROM records WHERE stage = ? AND good_key NOT NULL"
    return set(json.loads(store._value(sql, [stage])))


def pinned_files(store: Store, slugs: Collection[str]) -> list[tuple[str, str]]:
    """Slug and file name."""
    chosen, values = among("slug", slugs)
    return list(map(tuple, store._query(f"SELECT slug, name FROM pins WHERE {chosen}", values)))


def details(
    store: Store, stage: str, paths: Sequence[str], slugs: Collection[str]
) -> dict[str, tuple[Any, ...]]:
    """By slug: some of the details of the stage's last success. A path may have dots in it."""
    chosen, values = among("r.slug", slugs)
    # Given several paths, json_extract makes an array.
    rows = store._query(
        f"SELECT r.slug, json_extract(result, {'?, ' * len(paths)}'$.failure') FROM records r "
        "JOIN results s ON (s.slug, s.stage, s.key) = (r.slug, r.stage, r.good_key) "
        f"WHERE r.stage = ? AND {chosen}",
        [*(f"$.details.{path}" for path in paths), stage, *values],
    )
    return {slug: tuple(json.loads(text)[:-1]) for slug, text in rows}


def input_history(
    store: Store, stages: Collection[str], prefix: str, slugs: Collection[str]
) -> dict[str, frozenset[str]]:
    """By slug, a line for each result: its stage, whether it is the latest, and such inputs."""
    (of_stages, names), (chosen, values) = among("r.stage", stages), among("r.slug", slugs)
    rows = store._query(
        "SELECT r.slug, group_concat(json_array(r.stage, s.key = r.key, ("
        "  SELECT json_group_object(i.key, i.value) FROM json_each(s.result, '$.inputs') i"
        "  WHERE i.key GLOB ?)), char(10)) "
        f"FROM records r JOIN results s USING (slug, stage) WHERE {of_stages} AND {chosen} "
        "GROUP BY r.slug",
        [f"{prefix}*", *names, *values],
    )
    return {slug: frozenset(text.split("\n")) for slug, text in rows}


def tried_since_built(store: Store) -> set[str]:
    """The slugs whose newest reply was bought outside a build, as by `pseo try`."""
    rows = store._query(
        "SELECT DISTINCT slug FROM ledger l WHERE attempt IS NULL AND reply IS NOT NULL AND NOT "
        "EXISTS (SELECT 1 FROM ledger WHERE slug = l.slug AND attempt IS NOT NULL AND id > l.id)"
    )
    return {slug for (slug,) in rows}


def last_completed(store: Store, stage: str) -> dict[str, str]:
    """By slug: when the stage last ran to its end."""
    rows = store._query(
        "SELECT slug, max(\"end\") FROM attempts WHERE stage = ? AND outcome = 'completed' "
        "GROUP BY slug",
        [stage],
    )
    return dict(map(tuple, rows))


def mean_seconds(store: Store, stage: str, latest: int) -> float | None:
    """An article's time in all of its attempts, over those with the latest runs of a stage."""
    seconds: float | None = store._value(
        "SELECT avg(seconds) FROM ("
        '  SELECT 86400 * total(julianday("end") - julianday(start)) AS seconds FROM attempts'
        "  WHERE slug IN (SELECT slug FROM attempts WHERE stage = ? ORDER BY id DESC LIMIT ?)"
        "  GROUP BY slug)",
        [stage, latest],
    )
    return seconds


def revision(store: Store) -> int:
    """Differs once another connection has written."""
    return int(store._value("PRAGMA data_version"))
