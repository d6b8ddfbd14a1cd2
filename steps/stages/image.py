"""Stage `image`: a title card drawn here, or a cover from an image model."""

import io
from collections.abc import Callable
from functools import partial

from PIL import Image

from steps.base import filenames
from steps.base.errors import InputError, RejectedReply
from steps.base.files import to_json
from steps.base.money import Estimate
from steps.base.remedies import Remedy
from steps.content.brief import read_brief
from steps.content.cover.card import draw_card
from steps.content.cover.lettering import why_not_drawn
from steps.content.markdown.article_files import read_draft, split_title
from steps.content.markdown.comments import without_comments
from steps.engine.run import Run
from steps.engine.stage import Outcome, Recipe
from steps.services.images import Painter
from steps.stages.details import CoverDetails, WriteDetails
from steps.workspace import Workspace
from steps.workspace.row import Row
from steps.workspace.row_prompts import Prompter

PROMPT = "cover.md"
FROM_DRAFT = ("meta_title", "meta_description")  # A prompt that uses one must wait for the draft.
UNREADABLE = (OSError, ValueError, Image.DecompressionBombError)
Maker = Callable[[Run], bytes]


def recipe(workspace: Workspace, row: Row) -> Recipe:
    if row.adopted:  # The card is only for previews: the post keeps the cover that it has.
        return Recipe(
            {}, partial(cover, partial(_draw_plain, row), lambda run: row.keyword, "card")
        )
    if workspace.settings.stages.image:
        from steps.stages.agents import cover_agent

        return cover_agent.recipe(workspace, row)
    settings = workspace.settings.image
    if settings.provider == "card":
        site = workspace.settings.site
        make = partial(_draw, site.name, row.cluster or row.slug)
        inputs = site.chosen("site", "name") | row.columns("cluster")
        return Recipe(inputs, partial(cover, make, _title, "card"))
    prompter, painter = workspace.prompter(row), Painter(settings)

    def check() -> None:
        check_prompt(prompter)
        painter.check()

    waits = settings.after_review or _uses_draft(prompter)
    return Recipe(
        prompter.inputs(PROMPT)
        | row.columns("keyword")
        | settings.chosen("image", "provider", "model", "size", "quality"),
        partial(
            cover, partial(_buy, prompter, painter), lambda run: row.keyword, settings.provider
        ),
        files=prompter.files(PROMPT),
        estimate=lambda: Estimate(painter.estimate() // 2, painter.estimate()),
        check=check,
        starts_beside="" if waits else WriteDetails.stage,
    )


def _uses_draft(prompter: Prompter) -> bool:
    return not prompter.prompts.parse(PROMPT).variables.isdisjoint(FROM_DRAFT)


def check_prompt(prompter: Prompter) -> None:
    prompter.render(PROMPT, key_terms=(), **dict.fromkeys(FROM_DRAFT, ""))


def cover_prompt(prompter: Prompter, run: Run) -> str:
    known: dict[str, object] = {"key_terms": read_brief(run.text(filenames.BRIEF)).key_terms}
    if _uses_draft(prompter):
        draft = read_draft(run.text(filenames.DRAFT))
        known |= {name: getattr(draft, name) for name in FROM_DRAFT}
    return prompter.render(PROMPT, **known)


def cover(make: Maker, describe: Callable[[Run], str], provider: str, run: Run) -> Outcome:
    pinned = run.pinned(filenames.COVER)
    picture = pinned or make(run)
    try:
        with Image.open(io.BytesIO(picture), formats=["WEBP"]) as opened:
            width, height = opened.size
    except UNREADABLE:
        raise InputError(
            f"cache/{run.slug}/{filenames.COVER} is not a WebP image. Save it as WebP, or "
            + Remedy.UNPIN_COVER.format(slug=run.slug)
        ) from None
    if pinned:
        origin = run.origin(CoverDetails)
        provider = origin.provider if origin else "person"
    details = CoverDetails(alt=describe(run), width=width, height=height, provider=provider)
    info = to_json({"schema_version": 1, **details.model_dump()})
    why = provider == "card" and not pinned and why_not_drawn(details.alt)
    then = f"The card is drawn again when the title changes, or you can replace {filenames.COVER}."
    risks = (f"The cover has no title, as {why}. {then}",) if why else ()
    return Outcome({filenames.COVER: picture, filenames.COVER_INFO: info}, details, risks)


def _title(run: Run) -> str:
    name = f"cache/{run.slug}/{filenames.CONTENT}"
    return split_title(without_comments(run.text(filenames.CONTENT), name))[0]


def _draw(site_name: str, seed: str, run: Run) -> bytes:
    return draw_card(_title(run), site_name, seed)


def _draw_plain(row: Row, run: Run) -> bytes:
    return draw_card(row.keyword, "", row.slug)


def as_webp(picture: bytes) -> bytes:
    with Image.open(io.BytesIO(picture), formats=["WEBP", "PNG", "JPEG"]) as opened:
        opened.load()  # A picture that was cut short opens too.
        if opened.format == "WEBP":
            return picture
        opened.save(converted := io.BytesIO(), "WEBP", quality=85)
        return converted.getvalue()


def _buy(prompter: Prompter, painter: Painter, run: Run) -> bytes:
    call = painter.call(cover_prompt(prompter, run))
    picture = run.buy(call)
    try:
        return as_webp(picture)
    except UNREADABLE:
        run.reject(call, "not an image")
        raise RejectedReply("The image service's reply is not an image.") from None
