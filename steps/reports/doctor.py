"""`pseo doctor`: everything that would stop a build, found before one is started."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from steps.base.calls import Buy, Call, T
from steps.base.error_messages import EXPECTED, explain
from steps.base.errors import DamagedStore, InputError
from steps.base.lazy import cached_property
from steps.base.messages import count, some
from steps.build.session import buyer
from steps.engine.store import health
from steps.engine.store.costs import Spending, last_entry, spent_since
from steps.graph import build_graph, recipe
from steps.publishing.environments import destination, open_target
from steps.publishing.targets.cms import Cms
from steps.publishing.targets.folder import Folder
from steps.services.images import Painter
from steps.services.probes import probe_image, probe_search, probe_text
from steps.services.text import Question, TextModel
from steps.settings.text import Purpose
from steps.stages.quality_check.review import Review
from steps.stages.research import chain_of
from steps.stages.structured_output import schema_of, text_model
from steps.sync import shared_store
from steps.workspace import Workspace
from steps.workspace.releases.orphans import describe_orphans
from steps.workspace.row import Row
from steps.workspace.store_id import require_store

PAYER = "(doctor)"  # In the ledger, where an article's slug would be.
PURPOSES: tuple[Purpose, ...] = ("write", "review", "repair")
PROMPT = 'Reply with exactly this JSON: {"feedback": [], "passed": true}'
MAX_TOKENS = 1000  # Room for a model that cannot stop thinking.
FAULTS_OF_A_KIND = 5
UNUSED_NAME = "pseo-doctor"
# Where the fix for a stage's fault lies, once the services are ruled out.
AREAS = {"research": "keywords", "pages": "keywords", "internal_linked": "link bank"}

Status = Literal["ok", "fault", "unchecked", "warning"]


@dataclass(frozen=True)
class DoctorCheck:
    name: str
    status: Status
    message: str


@dataclass(frozen=True)
class Diagnosis:
    checks: list[DoctorCheck]
    spent: Spending

    @property
    def faults(self) -> int:
        return sum(check.status == "fault" for check in self.checks)


def diagnose(workspace: Workspace, spend: bool = False) -> Diagnosis:
    """`spend` makes a real call to every service, which alone shows that it has credit."""
    settings = _check("settings", lambda: f"format {workspace.settings.version}, valid")
    if settings.status == "fault":
        return Diagnosis([settings], Spending())
    shared = (
        [_check("remote", partial(_check_remote, workspace))]
        if workspace.settings.remote.url
        else []
    )
    store = _check("store", partial(_check_store, workspace))
    if store.status == "fault":
        return Diagnosis([settings, *shared, store], Spending())
    with ExitStack() as stack:
        probe_budget = ProbeBudget(workspace, stack)
        probes = _probes(workspace, probe_budget.buy, spend)
        services = [_check(name, probe) for name, probe in probes]
        spent = probe_budget.spent()
    files = _check_files(workspace, {check.message for check in services})
    checks = [settings, *shared, store, *files, *services, *_check_orphans(workspace)]
    return Diagnosis(checks, spent)


def _check_orphans(workspace: Workspace) -> list[DoctorCheck]:
    try:
        found = describe_orphans(workspace.store, workspace.rows)
    except EXPECTED:  # Another check has said why.
        return []
    return [DoctorCheck("published articles", "warning", line) for line in found]


def _check_remote(workspace: Workspace) -> str:
    if shared := shared_store(workspace):
        shared.sync()
    return f"in step with {workspace.settings.remote.url}"


def _check_store(workspace: Workspace) -> str:
    store = workspace.store
    health.check_structure(store)
    require_store(workspace.root, store)
    if not (damaged := health.damaged_blobs(store)):
        return "whole"
    if slugs := health.articles_holding(store, damaged):
        raise InputError(f"{some(slugs)}: {DamagedStore(damaged[0])}")
    return f"{count(len(damaged), 'damaged file')}, in no article as it now stands"


class ProbeBudget:
    """Takes the workspace's lock only if a call has to be bought."""

    def __init__(self, workspace: Workspace, stack: ExitStack) -> None:
        self._workspace, self._stack = workspace, stack
        self._first_entry: int | None = None

    @cached_property
    def _buy(self) -> Buy:
        buy_for = self._stack.enter_context(buyer(self._workspace))
        self._first_entry = last_entry(self._workspace.store)
        return buy_for(PAYER, "doctor")

    def buy(self, call: Call[T], /) -> T:
        """A stored reply would say nothing about today, so no two calls are alike.

        Each also gets a limiter of its own, or one model's fault would be reported for the next.
        """
        unique = uuid.uuid4().hex
        service = replace(call.service, address=unique)
        identity = [call.identity, unique]
        return self._buy(replace(call, service=service, identity=identity, purpose="doctor"))

    def spent(self) -> Spending:
        if self._first_entry is None:
            return Spending()
        return spent_since(self._workspace.store, self._first_entry)


def _check(name: str, probe: Callable[[], str | None]) -> DoctorCheck:
    try:
        found = probe()
    except EXPECTED as error:
        return DoctorCheck(name, "fault", explain(error))
    if found is None:
        return DoctorCheck(
            name, "unchecked", "It has no free check; `pseo doctor --spend` buys one."
        )
    return DoctorCheck(name, "ok", found)


def _probes(
    workspace: Workspace, buy: Buy, spend: bool
) -> Iterator[tuple[str, Callable[[], str | None]]]:
    question = Question(PROMPT, MAX_TOKENS, schema_of(Review))
    for model in _text_models(workspace):
        name = f"{model.table}: {model.settings.provider}/{model.name}"
        yield name, partial(probe_text, model, question, buy, spend)
    if (image := workspace.settings.image).provider != "card":
        painter = Painter(image)
        yield f"image: {image.provider}/{painter.model}", partial(probe_image, painter, buy, spend)
    for name, provider in chain_of(workspace).providers.items():
        yield f"search: {name}", partial(probe_search, provider, buy, spend)
    for name, environment in workspace.settings.publish.items():
        yield f"publish.{name}: {environment.kind}", partial(_probe_target, workspace, name)


def _probe_target(workspace: Workspace, name: str) -> str:
    """Only reads."""
    target = open_target(workspace, name)
    if isinstance(target, Cms):
        target.is_taken(UNUSED_NAME)
        return "the login is accepted"
    if not target.writes_files:
        return "its address and secret are set; nothing was sent to it"
    folder = Folder(destination(workspace, name))
    folder.holds(UNUSED_NAME)  # Asks a bucket for its listing.
    return f"files go to {folder.where}"


def _text_models(workspace: Workspace) -> list[TextModel]:
    """Each distinct one once, and a fallback as a model in its own right."""
    asked = [purpose for purpose in PURPOSES if not getattr(workspace.settings.stages, purpose)]
    main = [text_model(workspace, purpose) for purpose in asked]
    spares = [model.fallback for model in main if model.fallback]
    return list(dict.fromkeys(replace(model, fallback=None) for model in main + spares))


def _check_files(workspace: Workspace, reported: set[str]) -> list[DoctorCheck]:
    readers: dict[str, Callable[[], str]] = {
        "keywords": lambda: count(len(workspace.rows), "row"),
        "prompts": lambda: count(len(workspace.prompt_files), "file"),
        "link bank": lambda: count(len(workspace.bank), "page"),
    }
    read = {name: _check(name, reader) for name, reader in readers.items()}
    reported = reported | {check.message for check in read.values()}
    rows = workspace.rows if read["keywords"].status == "ok" else []
    # With nothing to write yet, the prompts are still tried.
    chosen = [row for row in rows if row.state == "write"] or [Row(keyword="test", slug="test")]
    faults: dict[str, list[DoctorCheck]] = {name: [] for name in read}
    for stage in build_graph(workspace.settings).stages:
        area = AREAS.get(stage.name, "prompts")
        for row in chosen:
            # A bank that is too small is one fault, though every row meets it.
            if len(faults[area]) >= (1 if area == "link bank" else FAULTS_OF_A_KIND):
                break
            try:
                recipe(stage, workspace, row).check()
            except EXPECTED as error:
                if (message := explain(error)) not in reported:
                    reported.add(message)
                    faults[area].append(DoctorCheck(area, "fault", message))
    return [
        check
        for name, first in read.items()
        for check in [first] * (first.status == "fault" or not faults[name]) + faults[name]
    ]
