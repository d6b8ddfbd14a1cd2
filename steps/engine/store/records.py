"""What the store knows about each stage of each article."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from steps.engine.details import D
from steps.engine.stage import DecisionKind, Stage
from steps.engine.store import Store, now
from steps.engine.store.change_log import MERGED, REMARKS, UNPINNED, log_change, version_id
from steps.engine.store.conflicts import settle_conflicts
from steps.engine.store.progress import Status

DECISION = "decision"  # A note, by slug, of the decision that waits for a build.
AGENT = "agent"  # The provider, in the ledger, of an outside program's run.


def agent_log(reply: str) -> str:
    """Where the log inside a stored reply is written out for people to read."""
    return f".pseo/logs/{reply}.log"


def abandoned(leased: Collection[str] | None) -> tuple[str, list[str]]:
    """A condition on attempts or calls: this machine's, or else anybody's without a lease."""
    if leased is None:
        return "NOT theirs", []
    return "slug NOT IN (SELECT value FROM json_each(?))", [json.dumps(list(leased))]


BY_SLUG = (
    "results",
    "records",
    "attempts",
    "targets",
    "versions",
    "changes",
    "pins",
    "takes",
    "ledger",
)


@dataclass(frozen=True)
class StageResult:
    inputs: dict[str, str]  # Name to digest.
    files: dict[str, str]  # Name to blob.
    details: dict[str, Any] = field(default_factory=dict)  # Read through a `StageDetails` model.
    risks: list[str] = field(default_factory=list)
    failure: str | None = None
    limits: str = ""
    micro_usd: int | None = 0
    before_notes: dict[str, str] = field(default_factory=dict)  # Of files a person annotated.
    seconds: float | None = None  # That its calls took. None in a result of release 0.1.0.
    requests: list[str] = field(default_factory=list)  # Those counted in `micro_usd`.


class Record(NamedTuple):
    status: Status = "pending"
    key: str | None = None
    good_key: str | None = None
    message: str = ""
    forgotten: bool = False


class SavedVersion(NamedTuple):
    id: int
    stage: str
    origin: str
    saved: str
    files: dict[str, str]


class Decision(NamedTuple):
    name: str
    digest: str
    kind: DecisionKind


class Overrides(NamedTuple):
    """What people have asked of one article, beyond its inputs."""

    pins: dict[str, str]
    decision: Decision | None
    takes: dict[str, int]

    @property
    def claimed(self) -> set[str]:
        """The files that a person has pinned or left a message in."""
        return {*self.pins, *([self.decision.name] if self.decision else [])}

    def decision_for(self, stage: Stage) -> Decision | None:
        return self.decision if self.decision and stage.owns(self.decision.name) else None


class Records:
    def __init__(self, store: Store) -> None:
        self.store = store

    def record(self, slug: str, stage: str) -> Record:
        rows = self.store._query(
            "SELECT status, key, good_key, message, forgotten FROM records "
            "WHERE slug = ? AND stage = ?",
            [slug, stage],
        )
        return Record(*rows[0]) if rows else Record()

    def update(self, slug: str, stage: str, **changes: Any) -> None:
        with self.store.transaction():
            record = self.record(slug, stage)._replace(**changes)
            self.store._query(
                "REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?)", [slug, stage, *record]
            )
            self.unstamp(slug)

    def forget(self, slug: str, stage: str) -> None:
        if self.record(slug, stage).status == "completed":
            self.update(slug, stage, forgotten=True)

    def result(self, slug: str, stage: str, key: str | None) -> StageResult | None:
        text = self.store._value(
            "SELECT result FROM results WHERE slug = ? AND stage = ? AND key = ?",
            [slug, stage, key],
        )
        return StageResult(**json.loads(text)) if text else None

    def latest(self, slug: str, stage: str) -> StageResult | None:
        return self.result(slug, stage, self.record(slug, stage).key)

    def results(self, slug: str, stage: str) -> list[StageResult]:
        """Newest first."""
        rows = self.store._query(
            "SELECT result FROM results WHERE slug = ? AND stage = ? ORDER BY rowid DESC",
            [slug, stage],
        )
        return [StageResult(**json.loads(text)) for (text,) in rows]

    def save_result(self, slug: str, stage: str, key: str, result: StageResult) -> None:
        self.store._query(
            "REPLACE INTO results VALUES (?, ?, ?, ?)", [slug, stage, key, json.dumps(vars(result))]
        )

    def save_files(self, files: Mapping[str, str | bytes]) -> dict[str, str]:
        return {
            name: self.store.save_blob(data.encode() if isinstance(data, str) else data)
            for name, data in files.items()
        }

    def drop_result(self, slug: str, stage: str, key: str | None) -> None:
        self.store._query(
            "DELETE FROM results WHERE slug = ? AND stage = ? AND key = ?", [slug, stage, key]
        )

    def drop_empty_failures(self, slug: str, stage: str) -> None:
        """The failures that left no files to mend, so that the stage is tried again."""
        self.store._query(
            "DELETE FROM results WHERE slug = ? AND stage = ? AND json_extract(result, '$.files') "
            "= '{}' AND json_extract(result, '$.failure') IS NOT NULL",
            [slug, stage],
        )

    def details_of(self, model: type[D]) -> dict[str, D]:
        """By slug: the details of every article's last success at a stage."""
        rows = self.store._query(
            "SELECT r.slug, json_extract(result, '$.details') FROM records r JOIN results s "
            "ON (s.slug, s.stage, s.key) = (r.slug, r.stage, r.good_key) WHERE r.stage = ?",
            [model.stage],
        )
        return {slug: model.model_validate_json(text) for slug, text in rows}

    def latest_details(self, slug: str, model: type[D]) -> D | None:
        return model.of(self.latest(slug, model.stage))

    def overrides(self, slug: str) -> Overrides:
        query = self.store._query
        decision = self.store.note(DECISION, slug)
        return Overrides(
            dict(map(tuple, query("SELECT name, digest FROM pins WHERE slug = ?", [slug]))),
            Decision(*decision) if decision else None,
            dict(map(tuple, query("SELECT name, take FROM takes WHERE slug = ?", [slug]))),
        )

    def standing_files(self, slug: str, stage: Stage) -> dict[str, str]:
        """By name: what a stage's files should hold, with people's pins and decisions."""
        overrides, latest = self.overrides(slug), self.latest(slug, stage.name)
        files = (latest.files if latest else {}) | overrides.pins
        if decision := overrides.decision:
            files[decision.name] = decision.digest
        return {name: blob for name, blob in files.items() if stage.owns(name)}

    def pin(self, slug: str, files: dict[str, str]) -> None:
        for name, digest in files.items():
            self.store._query("REPLACE INTO pins VALUES (?, ?, ?)", [slug, name, digest])
        self.unstamp(slug)

    def unpin(self, slug: str, name: str) -> None:
        self.store._query("DELETE FROM pins WHERE slug = ? AND name = ?", [slug, name])
        self.unstamp(slug)

    def set_decision(self, slug: str, decision: Decision | None) -> None:
        if decision:
            self.store.save_note(DECISION, slug, decision)
        else:
            self.store.delete_note(DECISION, slug)
        self.unstamp(slug)

    def advance_take(self, slug: str, name: str) -> None:
        """No two takes have one number, as articles share the answers to equal requests."""
        self.store._query(
            "REPLACE INTO takes SELECT ?, ?, coalesce(max(take), 0) + 1 FROM takes",
            [slug, name],
        )
        self.unstamp(slug)

    def set_take(self, slug: str, name: str, take: int) -> None:
        self.store._query("REPLACE INTO takes VALUES (?, ?, ?)", [slug, name, take])
        self.unstamp(slug)

    def rename(self, old: str, new: str, notes: Sequence[str]) -> None:
        """`notes` names the kinds of note, kept by slug, that move too."""
        for table in BY_SLUG:
            self.store._query(f"UPDATE OR REPLACE {table} SET slug = ? WHERE slug = ?", [new, old])
        for kind in (DECISION, *notes):
            sql = "UPDATE OR REPLACE notes SET key = ? WHERE kind = ? AND key = ?"
            self.store._query(sql, [new, kind, old])
        self.unstamp(old)
        self.unstamp(new)

    def unstamp(self, slug: str) -> None:
        self.store._query("DELETE FROM stamps WHERE slug = ?", [slug])

    def add_version(
        self,
        slug: str,
        stage: str,
        origin: str,
        files: dict[str, str],
        by: str = "",
        note: str = "",
    ) -> int:
        """The id of this version, which is new unless these files were seen before."""
        version: int = version_id(self.store, slug, stage, files) or self.store._value(
            "INSERT INTO versions (slug, stage, files, origin, saved) "
            "VALUES (?, ?, ?, ?, ?) RETURNING id",
            [slug, stage, json.dumps(files, sort_keys=True), origin, now()],
        )
        if origin not in ("build", MERGED, *REMARKS) or origin == UNPINNED:
            settle_conflicts(self.store, slug, files)
        log_change(self.store, slug, version, " ".join(sorted(files)), origin, by, note)
        return version

    def versions(self, slug: str) -> list[SavedVersion]:
        """Oldest first."""
        rows = self.store._query(
            "SELECT id, stage, origin, saved, files FROM versions WHERE slug = ? ORDER BY id",
            [slug],
        )
        return [SavedVersion._make([*row[:-1], json.loads(row[-1])]) for row in rows]

    def begin_attempt(self, slug: str, stage: str) -> int:
        return int(
            self.store._value(
                "INSERT INTO attempts (slug, stage, start, outcome) "
                "VALUES (?, ?, ?, 'running') RETURNING id",
                [slug, stage, now()],
            )
        )

    def end_attempt(self, attempt: int, outcome: str, message: str = "") -> None:
        self.store._query(
            'UPDATE attempts SET "end" = ?, outcome = ?, message = ? WHERE id = ?',
            [now(), outcome, message, attempt],
        )

    def add_attempts(self, slug: str, stage: str, attempts: Sequence[Mapping[str, Any]]) -> None:
        """As `attempts` gave them, from another store."""
        for each in attempts:
            self.store._query(
                'INSERT INTO attempts (slug, stage, start, "end", outcome, message) '
                "VALUES (?, ?, ?, ?, ?, ?)",
                [slug, stage, *map(each.get, ("start", "end", "outcome", "message"))],
            )

    def attempts(self, slug: str, stage: str) -> list[dict[str, Any]]:
        rows = self.store._query(
            'SELECT id, start, "end", outcome, message, '
            "  (SELECT iif(count(*) = count(micro_usd), coalesce(sum(micro_usd), 0), NULL) "
            "   FROM ledger l WHERE l.slug = a.slug AND l.attempt = a.id) AS cost_micro_usd "
            "FROM attempts a WHERE slug = ? AND stage = ? ORDER BY id",
            [slug, stage],
        )
        attempts = {row["id"]: dict(row) for row in rows}
        for attempt, run_id, reply, cost in self.store._query(
            "SELECT attempt, request_id, reply, micro_usd FROM ledger "
            "WHERE slug = ? AND stage = ? AND provider = ? AND reply IS NOT NULL "
            "AND attempt IS NOT NULL ORDER BY id",
            [slug, stage, AGENT],
        ):
            run = {"run_id": run_id, "log": agent_log(reply), "cost_micro_usd": cost}
            attempts[attempt].setdefault("agent_runs", []).append(run)
        return list(attempts.values())

    def close_abandoned(self, leased: Collection[str] | None = None) -> None:
        """Call only with the workspace lock, when whatever is still open has lost its process."""
        chosen, values = abandoned(leased)
        with self.store.transaction():
            for slug, stage in self.store._query(
                "UPDATE attempts SET outcome = 'interrupted', \"end\" = ? "
                f"WHERE outcome = 'running' AND {chosen} RETURNING slug, stage",
                [now(), *values],
            ):
                if self.record(slug, stage).status == "running":
                    self.update(slug, stage, status="pending")
