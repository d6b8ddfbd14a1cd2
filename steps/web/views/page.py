"""What every template is given."""

from functools import partial
from typing import Any

from fastapi.responses import HTMLResponse

from steps.publishing.environments import environments
from steps.web.rendering import render
from steps.web.server_state import RequestWorkspace
from steps.web.staging import viewable


def page(name: str, workspace: RequestWorkspace, **values: Any) -> HTMLResponse:
    overview = values.pop("overview", None) or workspace.overview()
    return fragment(
        name,
        workspace,
        overview=overview,
        builds=workspace.server.builds,
        approvals=workspace.server.approvals,
        environments=environments(workspace),
        viewable=partial(viewable, workspace),
        **values,
    )


def fragment(name: str, workspace: RequestWorkspace, **values: Any) -> HTMLResponse:
    return render(name, workspace=workspace, home=workspace.home, path=workspace.path, **values)
