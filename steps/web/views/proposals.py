"""Every proposal that waits, across articles."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from steps.build.planning import open_cache
from steps.editorial.proposals import all_waiting
from steps.engine.store.releases import slugs_with_proposals
from steps.reports.overview import page_of
from steps.reports.release_preview import approved_updates
from steps.web.server_state import CurrentWorkspace
from steps.web.views.page import page
from steps.web.word_diff import marked

router = APIRouter()


@router.get("/proposals")
def proposals_page(
    workspace: CurrentWorkspace, number: Annotated[int, Query(ge=1, alias="page")] = 1
) -> HTMLResponse:
    overview = workspace.overview()
    shown = page_of(overview.with_proposals, number)
    waiting = all_waiting(workspace, open_cache(workspace), [row.slug for row in shown.rows])
    left = set(slugs_with_proposals(workspace.store))  # Listing drops edits that no longer fit.
    return page(
        "proposals/list.html",
        workspace,
        overview=overview,
        page=shown,
        difference=marked,
        waiting=waiting,
        superseded=[row for row in shown.rows if row.slug in left and row.slug not in waiting],
        statuses={status.row.slug: status for status in overview.statuses},
        updates=approved_updates(overview.statuses),
    )
