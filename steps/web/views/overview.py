"""The overview, with its table."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from steps.build.status import statuses
from steps.reports.overview import page_of
from steps.web.api.common import Search
from steps.web.chart import cost_chart
from steps.web.server_state import CurrentWorkspace
from steps.web.views.page import page

router = APIRouter()


@router.get("/")
def overview_page(search: Annotated[Search, Query()], workspace: CurrentWorkspace) -> HTMLResponse:
    overview = workspace.overview()
    shown = page_of(overview.find(**search.filters), search.page)
    articles = statuses(workspace, shown.rows)
    if any(article.place != overview.places[article.row.slug] for article in articles):
        overview = workspace.overview()  # Looking at the rows has taken in an edit made in cache/.
        shown = page_of(overview.find(**search.filters), search.page)
        articles = statuses(workspace, shown.rows)
    return page(
        "overview.html",
        workspace,
        overview=overview,
        filters=search.filters,
        page=shown,
        articles=articles,
        chart=cost_chart(overview.spending),
    )
