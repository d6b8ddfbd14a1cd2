"""How a build was asked for."""

from dataclasses import dataclass, field

from steps.build.selection import Selection


@dataclass(frozen=True)
class BuildRequest:
    selection: Selection = field(default_factory=Selection)
    until: str | None = None  # The last stage to run.
    rewrite: bool = False  # Consent to more rewrites than budget.rewrites.
    go_back: bool = False  # Consent to build from a checkout that is behind the team's.
    duplicates: bool = False  # Consent to go on with a batch of near-duplicates.
    plan: str | None = None  # The id of the plan that was agreed to.
    ask: bool = True
    jobs: int | None = None
    as_json: bool = False
    batch_since: int | None = None  # With --batch: the ledger entry after which the run began.
