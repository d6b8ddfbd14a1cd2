"""Which rows have a text that a change to the row would put at stake."""

from collections.abc import Collection

from steps.build.planning import open_cache, save_edits
from steps.build.renaming import renamed
from steps.engine.store.costs import spent_by
from steps.engine.store.progress import ever_completed, pinned_files
from steps.graph import WRITE
from steps.workspace import Workspace
from steps.workspace.row import Row

DRAFTED = "It has a draft already, and a new outline would mean a rewrite."


def written_slugs(workspace: Workspace, rows: Collection[Row]) -> set[str]:
    """With a draft, a person's own text or an adopted post, or with a draft that is partly paid."""
    store, cache = workspace.store, open_cache(workspace)
    written = ever_completed(store, WRITE.name)
    written |= {row.slug for row in rows if row.adopted}
    others = [row for row in rows if row.slug not in written]
    slugs = [row.slug for row in others]
    save_edits(workspace, slugs)
    written |= {slug for slug, name in pinned_files(store, slugs) if name in WRITE.held_by}
    written |= {
        slug
        for (slug, stage), spent in spent_by(store, ["article", "stage"], slugs).items()
        if stage == WRITE.name
        and (spent.settled_micro_usd or spent.unknown_calls or spent.pending_micro_usd)
    }
    written |= {new for old, new in renamed(workspace, cache, others) if old in written}
    return written & {row.slug for row in rows}
