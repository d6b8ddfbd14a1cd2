"""A sync that a person asks for."""

from typing import NamedTuple

from steps.base.errors import InputError
from steps.base.slow_work import working
from steps.build.freshness import Freshness
from steps.build.planning import save_edits
from steps.engine.store.conflicts import open_conflicts
from steps.sync import shared_store
from steps.workspace import Workspace, store_id


class SyncReport(NamedTuple):
    remote: str
    sent: bool
    received: list[str]  # The slugs of the articles that others have changed.
    conflicts: dict[str, list[str]]  # By slug: those that are open.


def sync_everything(workspace: Workspace, all_blobs: bool, resend: bool) -> SyncReport:
    if not (shared := shared_store(workspace)):
        raise InputError(
            "pseo.toml names no remote. Add [remote] with a `url`: s3://bucket/prefix, or a folder."
        )
    store = workspace.store
    shared.resend() if resend else shared.sync()
    store_id.require_store(workspace.root, store)
    with working("Looking for your edits"):
        save_edits(workspace, [row.slug for row in Freshness(workspace).doubtful(workspace.rows)])
    shared.fetch_everything() if all_blobs else shared.sync()
    if store.note(*store_id.NOTE):
        store_id.mark_store(workspace.root, store)
    conflicts = open_conflicts(store, [row.slug for row in workspace.rows])
    received = sorted(shared.receiver.changed)
    return SyncReport(shared.settings.url, bool(shared.sent or resend), received, conflicts)
