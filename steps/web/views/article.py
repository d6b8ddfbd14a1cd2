"""An article's tabs, the fragments that they fetch, and the way into the review queue."""

from itertools import pairwise
from typing import Literal

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse, RedirectResponse

from steps.editorial.editing import earlier_text
from steps.editorial.history import Version
from steps.reports.version_comparison import chosen_entry, history_entries, version_text
from steps.web.api.articles import TextBody
from steps.web.api.common import ArticleDetail, CallId
from steps.web.server_state import CurrentWorkspace
from steps.web.views.page import fragment, page
from steps.web.word_diff import DiffPassage, article_changes, changes, marked

router = APIRouter()
Tab = Literal["edit", "claims", "research", "attempts"]


@router.get("/review")
def first_in_queue(workspace: CurrentWorkspace) -> RedirectResponse:
    waiting = workspace.server.approvals.waiting
    queue = [row for row in workspace.overview().find("review") if row.slug not in waiting]
    path = f"/articles/{queue[0].slug}" if queue else "/?place=review"
    return RedirectResponse(workspace.home + path, 303)


@router.get("/articles/{slug}")
@router.get("/articles/{slug}/review")
def reading_page(
    detail: ArticleDetail, workspace: CurrentWorkspace, since: str = ""
) -> HTMLResponse:
    """`since` is a version that the reader saw before. What has changed from it is marked."""
    earlier = earlier_text(detail.cache, detail.slug, since) if since else None
    news = article_changes(earlier, detail.text) if earlier and detail.text else []
    return page(
        "article/review.html", workspace, detail=detail, tab="review", news=news, difference=marked
    )


@router.get("/articles/{slug}/history")
def history_page(
    detail: ArticleDetail,
    workspace: CurrentWorkspace,
    change: int | None = None,
    version: int | None = None,
) -> HTMLResponse:
    def difference(old: Version, new: Version) -> list[DiffPassage]:
        return changes(version_text(detail.cache, old), version_text(detail.cache, new))

    entries = history_entries(detail.cache, detail.slug)
    return page(
        "article/history.html",
        workspace,
        detail=detail,
        tab="history",
        entries=entries,
        chosen=chosen_entry(entries, change, version),
        difference=difference,
        repairs=[changes(old.text, new.text) for old, new in pairwise(detail.rounds)],
    )


@router.get("/articles/{slug}/{tab}")
def article_page(detail: ArticleDetail, workspace: CurrentWorkspace, tab: Tab) -> HTMLResponse:
    return page(f"article/{tab}.html", workspace, detail=detail, tab=tab)


@router.post("/articles/{slug}/checks")
def checks_fragment(
    detail: ArticleDetail, workspace: CurrentWorkspace, text: TextBody
) -> HTMLResponse:
    return fragment("article/checks.html", workspace, checks=detail.check(text.article))


@router.get("/articles/{slug}/pages/{name}")
def source_fragment(detail: ArticleDetail, workspace: CurrentWorkspace, name: str) -> HTMLResponse:
    if not (source := next((source for source in detail.pages if source.id == name), None)):
        raise HTTPException(404)
    return fragment("article/source.html", workspace, page=source)


@router.get("/articles/{slug}/calls/{call}")
def call_fragment(detail: ArticleDetail, workspace: CurrentWorkspace, call: CallId) -> HTMLResponse:
    return fragment("article/call.html", workspace, **detail.exchange(call))
