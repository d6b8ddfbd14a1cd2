"""The contract between the engine and a stage."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from steps.engine.run import Run


@dataclass(frozen=True)
class Stage:
    """One row of the graph. A name that ends in "/" is a folder of files."""

    name: str
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    consults: tuple[str, ...] = ()  # Read too, but a change to one rebuilds nothing.
    reads_results: bool = False  # Depends on the details and costs of every earlier stage.
    editable: tuple[str, ...] = ()  # An edit to one pins them all.
    mailbox: str | None = None  # An edit to this file is handed to the stage, once.
    held_by: tuple[str, ...] = ()  # While one of these is pinned, the stage keeps its result.
    take: str | None = None  # The counter that asks for new replies to the same requests.
    edit_instead: str = ""  # For a person who edits a derived file.


@dataclass(frozen=True)
class Estimate:
    """What running a stage afresh is likely to cost."""

    low_micro_usd: int = 0
    high_micro_usd: int = 0
    units: int = 0

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate(
            self.low_micro_usd + other.low_micro_usd,
            self.high_micro_usd + other.high_micro_usd,
            self.units + other.units,
        )


@dataclass(frozen=True)
class Outcome:
    files: Mapping[str, str | bytes]
    details: Mapping[str, Any] = field(default_factory=dict)  # Joins `outputs` in the result.
    risks: tuple[str, ...] = ()
    failure: str | None = None  # A content failure that still leaves files to mend.
    pin: bool = False  # The editable files carry a person's decision.


@dataclass(frozen=True)
class Recipe:
    """A stage, bound to one article. Making one is cheap and touches no service.

    `inputs` holds what the user controls, as JSON data under the name they know it by
    ("prompts/write.md", "column keyword", "setting links.min"). With the files the stage reads,
    it is the key under which the result is kept. Empty values are left out of the key, so an
    input that a later release adds rebuilds nothing.
    """

    inputs: Mapping[str, object]
    action: Callable[["Run"], Outcome]
    files: tuple[Path, ...] = ()  # The workspace files behind `inputs`, for doit's file_dep.
    limits: object = None  # JSON data. A change retries a failure but leaves a success alone.
    estimate: Callable[[], Estimate] = Estimate
    check: Callable[[], object] = lambda: None  # Raises InputError, before anything is spent.
