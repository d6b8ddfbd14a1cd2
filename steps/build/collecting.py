"""Frees room in the local store."""

from collections.abc import Callable

from steps.base.slow_work import working
from steps.build import locking
from steps.engine.store.unused import Unused, find_unused, remove_unused
from steps.graph import build_graph
from steps.workspace import Workspace


def collect_garbage(workspace: Workspace, agree: Callable[[Unused], bool]) -> None:
    """`agree` is shown what would go."""
    graph = build_graph(workspace.settings)
    free = [
        stage.name
        for stage in graph.stages
        if not (stage.take or stage.editable or graph.leads_to_spending(stage))
    ]
    with locking.locked(workspace):
        with working("Looking for what is unused"):
            unused = find_unused(workspace.store, free)
        if agree(unused):
            with working("Removing it"):
                remove_unused(workspace.store, free, unused)
