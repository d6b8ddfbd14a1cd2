"""The whole workspace: its figures, the plan, and starting and stopping builds."""

from collections import Counter
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from steps.base.messages import count, some
from steps.build.last_build import last_build
from steps.build.planning import require_plan
from steps.build.selection import Selection
from steps.editorial.retrying import retry_each
from steps.graph import MODULES
from steps.reports.forecast import Forecast
from steps.web.api.common import Data, SelectionBody, Slugs
from steps.web.server_state import CurrentWorkspace

router = APIRouter(tags=["Builds"])


class PlanBody(SelectionBody):
    until: str | None = Field(
        None, pattern=f"^({'|'.join(MODULES)})$", description="Stop after this stage."
    )


class BuildBody(PlanBody):
    rewrite: bool = Field(False, description="Rewrite more articles than budget.rewrites.")
    yes: bool = Field(False, description="That, and go on although articles are near-duplicates.")
    plan: str | None = Field(None, description="The `id` from /api/plan. Another plan is a 409.")


class Retry(Slugs):
    cover: bool = Field(False, description="Buy a new cover, not a new draft.")


@router.get("/overview")
def overview(workspace: CurrentWorkspace) -> Data:
    """Counts, success rate, time and cost, spending by day and stage, and failures by cause.
    `counts` has each row once. `public` is how many readers can see, whatever their place."""
    found = workspace.overview()
    return {
        "counts": Counter(found.places.values()),
        "public": found.counts["live"],
        **asdict(found.figures),
        "spending": [
            {"day": day, "stage": stage, **vars(spent)}
            for (day, stage), spent in found.spending.items()
        ],
        "causes": list(map(vars, found.causes)),
        "orphans": [orphan._asdict() for orphan in found.orphans],
        "renewable_approvals": found.renewable,
    }


@router.get("/plan")
def plan(choice: Annotated[PlanBody, Query()], workspace: CurrentWorkspace) -> Data:
    """What a build would run, why and at what price. Nothing is bought."""
    return Forecast.of(workspace, choice.selection.without_ideas(workspace), choice.until).data()


@router.get("/build")
def build_state(workspace: CurrentWorkspace) -> Data:
    """`state` is idle, running or stopping. `revision` changes when the workspace does. `last`
    says how far the running build is, or how the last one ended."""
    builds = workspace.server.builds
    state, last = builds.state, last_build(workspace)
    return {"state": state, "revision": workspace.revision, "log": builds.log(), "last": last}


@router.post("/build", status_code=202)
def start_build(request: BuildBody, workspace: CurrentWorkspace) -> Data:
    """Start a build. If one is running, this one follows it. Ideas among the `slugs` are left
    out. With `plan`, nothing is bought unless that is still the plan when the build begins."""
    selection = request.selection.without_ideas(workspace)
    selection.rows(workspace)  # A wrong choice is refused here, not in the log.
    if request.plan is not None:
        require_plan(Forecast.of(workspace, selection, request.until).plans, request.plan)
    builds = workspace.server.builds
    message = (
        "The build has started."
        if builds.state == "idle"
        else "This build will follow the running one."
    )
    builds.start(selection, request.rewrite, request.yes, request.plan, request.until)
    return {"message": message}


@router.post("/build/stop", status_code=202)
def stop_build(workspace: CurrentWorkspace) -> Data:
    """Stop the build, wherever it was started, once the calls in flight are saved."""
    builds = workspace.server.builds
    if builds.state == "idle":
        return {"message": "No build is running."}
    builds.stop()
    return {"message": "Stopping. What has been paid for is kept."}


@router.post("/retry", status_code=202)
def retry(body: Retry, workspace: CurrentWorkspace) -> Data:
    """Buy a new draft. An article that failed for another reason than its text is tried again.
    Those that cannot be, such as ideas and pinned texts, are listed in `left_out`."""
    asked, left_out = retry_each(workspace, body.slugs, body.cover)
    workspace.server.builds.start(Selection(tuple(asked)))
    message = f"Retrying {count(len(asked), 'article')}."
    if left_out:
        message += f" Left out: {some(list(left_out))}.\n{next(iter(left_out.values()))}"
    return {"message": message, "asked": asked, "left_out": left_out}
