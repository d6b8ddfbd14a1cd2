"""Whether a stage must run, and why. Builds and plans both ask here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from steps.base.files import fingerprint
from steps.base.inputs import IGNORED, PIN, RESULTS, TAKE, Equivalent, describe_change
from steps.engine.stage import Graph, Recipe, Stage, covers
from steps.engine.store.records import Decision, Overrides, Record, Records, StageResult


@dataclass(frozen=True)
class Assessment:
    stage: Stage
    record: Record
    inputs: dict[str, str]
    key: str
    stored: StageResult | None  # What to put in the cache; None when the stage has to run.
    changed: tuple[str, ...]  # The inputs that differ from those of the latest result.
    pins: dict[str, str]  # Of the stage's own files, or of those it is made from.
    decision: Decision | None
    # From the inputs of any result.
    differences: Callable[[Mapping[str, str]], list[str]] = list
    renews_evidence: bool = False  # Of a pinned text, which is then revised and not rewritten.
    held: bool = False  # `stored` is from older inputs, because of a pin or a waiting rewrite.
    dropped: bool = False  # Its latest result was thrown away, so there is none to compare with.

    @property
    def buys(self) -> bool:
        if self.stored or not self.stage.take:
            return False
        return self.decision.kind == "order" if self.decision else not self.pins

    @property
    def recorded(self) -> bool:
        """Whether the record already says what this assessment does."""
        if not self.stored or self.record.forgotten or self.record.key != self.key:
            return False
        return self.record.status == ("failed" if self.stored.failure else "completed")

    @property
    def reasons(self) -> list[str]:
        if self.decision:
            return [f"your decision in {self.decision.name}"]
        if not self.record.key:
            return ["not built yet"]
        if self.dropped and not self.stored:
            return ["you asked for it to be made again"]
        changes = list(dict.fromkeys(map(describe_change, self.changed)))
        return changes or ["not in the cache" if self.stored else "not finished"]


def with_pins(inputs: Mapping[str, str], pins: Mapping[str, str]) -> dict[str, str]:
    return {**inputs, **{PIN + name: blob for name, blob in pins.items()}}


def _differences(
    named: Mapping[str, object], now: Mapping[str, str], before: Mapping[str, str]
) -> list[str]:
    def is_as_good(name: str) -> bool:
        given = named.get(name)
        others = given.others if isinstance(given, Equivalent) else ()
        return given is IGNORED or any(
            before.get(name) == (fingerprint(o) if o else None) for o in others
        )

    names = sorted({*now, *before})
    return [name for name in names if now.get(name) != before.get(name) and not is_as_good(name)]


def assess(
    records: Records,
    graph: Graph,
    slug: str,
    stage: Stage,
    recipe: Recipe,
    earlier: Mapping[str, StageResult],
    overrides: Overrides,
    rewrite_waits: bool = False,
) -> Assessment:
    pins = {name: blob for name, blob in overrides.pins.items() if name in stage.editable}
    record, decision = records.record(slug, stage.name), overrides.decision_for(stage)
    if not (pins or record.good_key):
        pins = stage.pins_to_work_from(overrides.pins)
    named = recipe.inputs_after(earlier) if recipe.inputs_after else recipe.inputs
    values = {name: v.value if isinstance(v, Equivalent) else v for name, v in named.items()}
    inputs = {name: fingerprint(value) for name, value in values.items() if value}
    for name in filter(inputs.get, recipe.remembered):
        records.store.save_value(values[name])
    for target in stage.reads:
        files = earlier[graph.producer[target].name].files
        inputs |= {name: blob for name, blob in files.items() if covers(target, name)}
    if stage.reads_results:
        facts = {name: [result.details, result.micro_usd] for name, result in earlier.items()}
        inputs[RESULTS] = fingerprint(facts)
    if take := overrides.takes.get(stage.take or ""):
        inputs[TAKE] = str(take)
    inputs = with_pins(inputs, pins)
    key = fingerprint(inputs)

    latest = records.result(slug, stage.name, record.key)
    stored, changed = latest, tuple[str, ...]()
    if not (latest and key == record.key):
        changed = tuple(_differences(named, inputs, latest.inputs if latest else {}))
        if changed or not latest:
            past = records.results(slug, stage.name)
            stored = next((r for r in past if not _differences(named, inputs, r.inputs)), None)
        # The key may hold a result of other inputs that was found to be as good.
        under_key = records.result(slug, stage.name, key)
        if stored := stored or under_key:
            stored = replace(stored, inputs=inputs)
        if stored and stored != under_key:
            # Under today's key too, so that it is still found once the old value is gone.
            records.save_result(slug, stage.name, key, stored)
    if decision or (stored and stored.failure and stored.limits != fingerprint(recipe.limits)):
        stored = None

    found = Assessment(
        stage, record, inputs, key, stored, changed, pins, decision,
        partial(_differences, named, inputs), dropped=not latest,
    )  # fmt: skip
    waits = rewrite_waits and stage.take and not (stored or pins or decision)
    if (overrides.claimed.intersection(stage.held_by) or waits) and record.good_key not in (
        None,
        key,
    ):
        good = records.result(slug, stage.name, record.good_key)
        if good and record.good_key and not good.failure and pins.items() <= good.files.items():
            renewed = {*recipe.evidence}.intersection(found.differences(good.inputs))
            if renewed and stage.evidence_for in overrides.pins:
                return replace(found, renews_evidence=True)
            return replace(found, key=record.good_key, stored=good, decision=None, held=True)
    return found
