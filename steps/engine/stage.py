"""The contract between the engine and a stage."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from steps.base.money import Estimate
from steps.engine.details import StageDetails

if TYPE_CHECKING:
    from steps.engine.run import Run
    from steps.engine.store.records import Records, StageResult


# A note stays in the file. A decision runs the stage for free, and an order may spend.
DecisionKind = Literal["note", "outdated", "decision", "order"]


@dataclass(frozen=True)
class DecisionFile:
    """A target through which a person talks to its stage. Each message is used once."""

    name: str
    classify: Callable[[bytes, "StageResult"], DecisionKind]  # Given the last result.
    hint: str  # For a person whose note may have been meant as more.


@dataclass(frozen=True)
class Stage:
    """One row of the graph. A name that ends in "/" is a folder of files."""

    name: str
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    consults: tuple[str, ...] = ()  # Read too, but a change to one rebuilds nothing.
    reads_results: bool = False  # Depends on the details and costs of every earlier stage.
    editable: tuple[str, ...] = ()  # An edit to one pins them all.
    decision_file: DecisionFile | None = None
    held_by: tuple[str, ...] = ()  # While one of these is pinned, the stage keeps its result.
    # If the first is pinned before the stage has a result, it works from these and buys nothing.
    made_from: tuple[str, ...] = ()
    take: str | None = None  # On a stage that buys or fetches: the counter that makes it anew.
    # While this file is pinned, the recipe's `evidence` still renews the result, held or not.
    evidence_for: str = ""
    # Called as a result becomes the article's own, in the same transaction. Returns notices.
    on_place: Callable[["Records", str, "StageResult"], list[str]] | None = None
    edit_instead: str = ""  # For a person who edits a derived file.
    annex: Callable[["Records", str], Mapping[str, object]] | None = None  # Joins the result file.

    @property
    def result_file(self) -> str:
        return f"result-{self.name}.json"

    def pins_to_work_from(self, pins: Mapping[str, str]) -> dict[str, str]:
        if not (self.made_from and self.made_from[0] in pins):
            return {}
        return {name: pins[name] for name in self.made_from if name in pins}

    def owns(self, name: str) -> bool:
        return target_of(name) in self.writes or name == self.result_file


def target_of(name: str) -> str:
    """A file's own name, or that of the folder of files that it is in."""
    folder, slash, _ = name.partition("/")
    return folder + slash


def covers(target: str, name: str) -> bool:
    return target_of(name) == target


class Graph:
    """The stages in an order in which they can run."""

    def __init__(self, *stages: Stage) -> None:
        self.stages = stages
        self.by_name = {stage.name: stage for stage in stages}
        self.producer = {name: stage for stage in stages for name in stage.writes}
        self.ancestors: dict[str, set[str]] = {}
        for stage in stages:
            parents = {self.producer[name].name for name in stage.reads + stage.consults}
            self.ancestors[stage.name] = parents.union(*(self.ancestors[p] for p in parents))

    def with_ancestors(self, names: list[str]) -> frozenset[str]:
        return frozenset(names).union(*(self.ancestors[name] for name in names))

    def after(self, stage: Stage) -> list[Stage]:
        return [later for later in self.stages if stage.name in self.ancestors[later.name]]

    def leads_to_spending(self, stage: Stage) -> bool:
        """Whether other files from this stage could make a later one buy."""
        readers = [later for later in self.stages if {*later.reads} & {*stage.writes}]
        return any(later.take or self.leads_to_spending(later) for later in readers)


@dataclass(frozen=True)
class Outcome:
    files: Mapping[str, str | bytes]
    details: StageDetails | None = None  # Joins `outputs` in the result.
    risks: tuple[str, ...] = ()
    failure: str | None = None  # A content failure that still leaves files to mend.
    pin: bool = False  # The editable files carry a person's decision.
    # The result that it brings up to date, and has the cost of. With no files, that one stands.
    continues: "StageResult | None" = None


@dataclass(frozen=True)
class Revising:
    """Foreseen of a stage that will go on from an earlier result. It is no rewrite."""

    estimate: Estimate | None = None  # None if it buys nothing.
    sentences: tuple[str, ...] = ()  # Those that are likely to change.
    outdated: tuple[str, ...] = ()  # Why they may be wrong.
    stands: "StageResult | None" = None  # The result, if it will stay exactly as it is.


@dataclass(frozen=True)
class Recipe:
    """A stage, bound to one article. Making one is cheap and touches no service.

    `inputs` holds what the user controls, as JSON data under an id from `base/inputs.py`
    ("prompts/write.md", "column keyword", "setting links.min"). With the files the stage reads,
    it is the key under which the result is kept. Empty values are left out of the key, so an
    input that a later release adds rebuilds nothing.
    """

    inputs: Mapping[str, object]
    action: Callable[["Run"], Outcome]
    files: tuple[Path, ...] = ()  # The workspace files behind `inputs`, for stamps and doit.
    limits: object = None  # JSON data. A change retries a failure but leaves a success alone.
    estimate: Callable[[], Estimate] = Estimate
    check: Callable[[], object] = lambda: None  # Raises InputError, before anything is spent.
    # In place of `inputs`, where an earlier stage chooses among them, as it does a format.
    inputs_after: Callable[[Mapping[str, "StageResult"]], Mapping[str, object]] | None = None
    remembered: tuple[str, ...] = ()  # Inputs whose values are kept, as the blobs of their digests.
    evidence: tuple[str, ...] = ()  # See `Stage.evidence_for`.
    foresee: Callable[["Run"], Revising | None] | None = None  # Buys nothing, and changes nothing.
    revision_estimate: Callable[[], Estimate] = Estimate  # Where nothing can be foreseen yet.
    prepare: Callable[[], object] = lambda: None  # Slow set-up that all articles share.
    # An earlier stage of which it reads nothing, nor of any after it. It starts as that one buys.
    starts_beside: str = ""
