"""The plan, and the build that follows it."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from steps.base.errors import InputError
from steps.base.remedies import Remedy
from steps.build.selection import NoneInThatState
from steps.engine.store.costs import spent_since
from steps.reports.forecast import Forecast
from steps.web.api.common import SelectionBody
from steps.web.server_state import CurrentWorkspace
from steps.web.views.page import fragment, page

router = APIRouter()
Choice = Annotated[SelectionBody, Query()]


@router.get("/build")
def build_page(choice: Choice, workspace: CurrentWorkspace) -> HTMLResponse:
    state, overview = workspace.server.builds.state, workspace.overview()
    last = overview.last_build
    unended = last and last.outcome in ("running", "interrupted")
    cost = spent_since(workspace.store, last.last_entry).in_words if last and unended else ""
    shown = {"choice": choice, "state": state, "last": last, "cost_so_far": cost}
    return page("build.html", workspace, overview=overview, **shown)


@router.get("/build/plan")
def plan_fragment(choice: Choice, workspace: CurrentWorkspace) -> HTMLResponse:
    workspace.path = "/build"  # The page that it is shown in.
    try:
        ideas = [row for row in map(workspace.row, choice.slugs) if row.state != "write"]
        if ideas and len(ideas) == len(choice.slugs):
            return fragment("no_plan.html", workspace, ideas=ideas)
        selection = choice.selection.without_ideas(workspace)
        forecast = Forecast.of(workspace, selection)
    except InputError as error:
        done = isinstance(error, NoneInThatState)
        return fragment(
            "no_plan.html", workspace, ideas=[], choice=choice, done=done, message=str(error)
        )
    return fragment(
        "plan.html",
        workspace,
        choice=choice,
        forecast=forecast,
        ideas=ideas,
        paused=any(Remedy.ALLOW_DUPLICATES in c.message for c in workspace.overview().causes),
    )
