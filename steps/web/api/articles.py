"""Reading and changing one article."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field

from steps.base import filenames
from steps.base.messages import count
from steps.build.selection import Selection
from steps.build.status import statuses
from steps.content.evidence.claim import claim_data
from steps.content.markdown.text_files import tidied
from steps.content.model import Article
from steps.editorial import editing, history, proposals
from steps.engine.store.change_log import changes_of
from steps.reports.overview import page_of
from steps.web.api.common import ArticleDetail, Body, CallId, Data, Search, VersionBody
from steps.web.server_state import CurrentWorkspace, RequestWorkspace
from steps.workspace.row import Row

router = APIRouter(prefix="/articles", tags=["Articles"])
Line = Annotated[str, Field(max_length=2_000)]


class TextBody(Body):
    title: Line
    meta_title: Line
    meta_description: Line
    body: str = Field(max_length=500_000, description="Markdown, without the title.")

    @property
    def article(self) -> Article:
        return tidied(Article(self.title, self.meta_title, self.meta_description, self.body))


class SignedBody(Body):
    by: str = Field("", max_length=200, description="The editor's name, for the history.")


class DecisionBody(VersionBody, SignedBody):
    pass


class EditBody(DecisionBody, TextBody):
    note: Line = Field("", description="What was changed and why, for the history.")


class SeenBody(SignedBody):
    version: str | None = Field(None, description="If the text is no longer this one, 409.")


class RestoreBody(SeenBody):
    replaces: int | None = Field(None, description="If this version is no longer in place, 409.")


NO_BODY = RestoreBody.model_validate({})


class Notes(DecisionBody):
    notes: str = Field(max_length=20_000, description="One finding a line. Quote the words meant.")


@router.get("")
def list_articles(search: Annotated[Search, Query()], workspace: CurrentWorkspace) -> Data:
    """Every row of keywords.csv that matches, a page at a time, with the state of each stage."""
    overview = workspace.overview()
    page = page_of(overview.find(**search.filters), search.page)
    articles = [found.data() for found in statuses(workspace, page.rows)]
    return {"total": page.total, "page": page.number, "pages": page.last, "articles": articles}


@router.get("/{slug}")
def read_article(detail: ArticleDetail) -> Data:
    """Its state, its text and that text's `version`, rule results, claims and article.json."""
    return detail.status.data() | {
        "version": detail.version,
        "text": detail.text,
        "checks": detail.checks,
        "findings": detail.findings,
        "undone_notes": detail.undone_notes,
        "cover": detail.cover_digest,
        "objections": detail.objections,
        "claims": [*map(claim_data, detail.claims)],
        "document": detail.document,
    }


@router.get("/{slug}/cover", response_class=Response)
def cover(detail: ArticleDetail, version: int | None = None) -> Response:
    """The cover as WebP: the current one, or one from the history."""
    image: bytes | None = detail.file(filenames.COVER)
    if version is not None:
        found = history.version(detail.cache, detail.slug, version)
        image = history.contents(detail.cache, found).get(filenames.COVER)
    if not image:
        raise HTTPException(404, f"`{detail.slug}` has no such cover.")
    return Response(image, media_type="image/webp")


@router.get("/{slug}/images/{name}", response_class=Response)
def image(detail: ArticleDetail, name: str) -> Response:
    """A picture in the text, as it is published."""
    for each in detail.document.images if detail.document else ():
        if each.path == filenames.IMAGES + name:
            return Response(detail.cache.store.blob(each.digest), media_type="image/webp")
    raise HTTPException(404, f"`{detail.slug}` has no such picture.")


@router.get("/{slug}/research")
def research(detail: ArticleDetail) -> Data:
    """The brief, the pages behind it, and the pages that were passed over."""
    return {"brief": detail.brief, "pages": detail.pages, "skipped": detail.skipped_pages}


@router.get("/{slug}/attempts")
def attempts(detail: ArticleDetail) -> Data:
    """Every attempt at a stage, newest first, with the tokens and cost of its calls."""
    return {"attempts": detail.attempts}


@router.get("/{slug}/calls/{call}")
def read_call(detail: ArticleDetail, call: CallId) -> Data:
    """The prompt and the reply of one call."""
    return dict(detail.exchange(call))


@router.post("/{slug}/check")
def check(detail: ArticleDetail, text: TextBody) -> Data:
    """Run the house rules on a text, without saving it."""
    return asdict(detail.check(text.article))


@router.put("/{slug}/text")
def save(detail: ArticleDetail, edit: EditBody, workspace: CurrentWorkspace) -> Data:
    """Save and pin an edit. Changes made since `version` are merged in by block. If both changed
    one block, the answer is 409 with the `clashes`, the current `version`, and a `merged` text that
    has your side of them, which is kept in the history under the number `kept_as`."""
    proposed = proposals.waiting_edits(workspace, detail.cache, detail.slug)
    saved = editing.save_text(
        detail.cache, detail.slug, edit.article, edit.version, edit.by, edit.note
    )
    message = saved.message
    if dropped := proposed - proposals.waiting_edits(workspace, detail.cache, detail.slug):
        message += f" Dropped {count(dropped, 'proposed edit')} of the parts that you changed."
    return followed(workspace, [detail.row], message) | {"version": saved.version}


@router.post("/{slug}/repair", status_code=202)
def repair(detail: ArticleDetail, body: Notes, workspace: CurrentWorkspace) -> Data:
    """Send notes to repair, and start the build that does it."""
    selection = Selection((detail.slug,))
    selection.rows(workspace)
    editing.send_to_repair(detail.cache, detail.slug, body.notes, body.version, body.by)
    workspace.server.builds.start(selection)
    return {"message": "Sent to repair."}


@router.post("/{slug}/accept")
def accept(detail: ArticleDetail, body: DecisionBody, workspace: CurrentWorkspace) -> Data:
    """Pass a text that failed its check, as a recorded override."""
    editing.accept(detail.cache, detail.slug, body.version, body.by)
    return followed(workspace, [detail.row], "Accepted as it is.")


@router.get("/{slug}/versions")
def list_versions(detail: ArticleDetail) -> Data:
    """Its versions, and the `changes` that say who put each in place. Both are oldest first."""
    versions = history.versions(detail.cache, detail.slug)
    changes = changes_of(detail.cache.store, detail.slug)
    return {"versions": versions, "changes": [change._asdict() for change in changes]}


@router.get("/{slug}/versions/{number}/diff")
def compare(detail: ArticleDetail, number: int, to: int | None = None) -> Data:
    """A unified diff from a version to another, or to the current files."""
    return {"diff": history.compare(detail.cache, detail.slug, number, to)}


@router.post("/{slug}/versions/{number}/restore")
def restore(
    detail: ArticleDetail, number: int, workspace: CurrentWorkspace, body: RestoreBody = NO_BODY
) -> Data:
    """Bring a version back, and pin it."""
    with workspace.store.transaction():
        if body.version:
            editing.require_version(detail.cache, detail.slug, body.version)
        outcome = history.restore(detail.cache, detail.slug, number, body.by, body.replaces)
    return followed(workspace, [detail.row], outcome)


@router.post("/{slug}/reset")
def reset(detail: ArticleDetail, workspace: CurrentWorkspace, body: SeenBody = NO_BODY) -> Data:
    """Unpin, and go back to the generated files if that is free. Edits stay in the history."""
    with workspace.store.transaction():
        if body.version:
            editing.require_version(detail.cache, detail.slug, body.version)
        unpinned = history.reset(detail.cache, detail.slug, history.PINNABLE, body.by)
    message = "Unpinned. Your edits stay in the history."
    if detail.row.adopted:
        message = "An adopted text stays pinned. Its history has the text as it was adopted."
    return followed(workspace, [detail.row], message) | {"unpinned": unpinned}


def followed(workspace: RequestWorkspace, rows: list[Row], message: str) -> Data:
    """The answer to a change, once what follows from it has been rebuilt."""
    return {"message": f"{message} {workspace.server.edits.follow(workspace, rows)}".strip()}
