"""Calls made outside a build, with a build's stored replies, ledger, lock and budget."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from steps.base.error_messages import explain
from steps.base.errors import PseoError
from steps.base.remedies import Remedy
from steps.build import locking
from steps.build.session import open_purchases
from steps.engine.assess import Assessment
from steps.engine.dry_run import NotStored, StoredOnly
from steps.engine.run import Run
from steps.engine.spending.budget import Budget
from steps.engine.spending.purchases import Purchases
from steps.engine.stage import Stage
from steps.engine.store.costs import last_entry, spent_since
from steps.engine.store.ledger import Payer
from steps.engine.store.records import Record, Records, StageResult
from steps.workspace import Workspace
from steps.workspace.store_id import require_store

T = TypeVar("T")


@contextmanager
def side_purchases(workspace: Workspace) -> Iterator[Purchases]:
    """An error that ends them also says what was spent, or may have been."""
    with locking.locked(workspace):
        require_store(workspace.root, workspace.store)
        purchases, since = open_purchases(workspace), last_entry(workspace.store)
        try:
            yield purchases
        except PseoError as error:
            if (spent := spent_since(workspace.store, since)).calls:
                error.args = (f"{error}\n{spent.statement}",)
            raise


def side_run(
    workspace: Workspace, purchases: Purchases, payer: Payer, files: Mapping[str, str] | None = None
) -> Run:
    """`files` are for an agent to read."""
    records, files = Records(workspace.store), files or {}
    folders = {"".join(name.partition("/")[:2]) for name in files}
    stage = Stage(payer.stage, reads=tuple(folders), writes=())
    return Run(
        records,
        purchases,
        payer,
        Assessment(stage, Record(), {}, "", None, (), {}, None),
        {"sources": StageResult({}, records.save_files(files))},
        workspace.settings.build.stage_seconds,
    )


def replayed(workspace: Workspace, payer: Payer, action: Callable[[Run], T]) -> T | None:
    """What the action gives on stored replies alone, or None if it would have to buy."""
    try:
        return action(side_run(workspace, StoredOnly(workspace.store, Budget(0, 0, 0), 0), payer))
    except NotStored:
        return None


def explain_outside_build(error: Exception) -> str:
    """No build goes on with such a call, so the advice to start one is replaced."""
    message = explain(error)
    for remedy in (Remedy.BUILD, Remedy.BUILD_AFTERWARDS):
        message = message.replace(remedy, f"{Remedy.REPEAT} to go on.")
    return message
