"""Stage `write`: the first draft, by whichever way of writing the settings choose."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from textwrap import shorten

from steps.base import filenames
from steps.base.errors import ContentFailure, InputError
from steps.base.files import decode, fingerprint
from steps.base.inputs import Equivalent
from steps.base.money import Estimate
from steps.base.remedies import Remedy
from steps.content.brief import read_brief
from steps.content.evidence.citing import without_ids
from steps.content.linking.invitations import pages_to_mention
from steps.content.markdown import blocks
from steps.content.markdown.article_files import (
    draft_file,
    metadata_file,
    read_article,
    read_draft,
    split_title,
)
from steps.content.model import Article
from steps.content.text.words import base_language
from steps.engine.run import Run
from steps.engine.stage import Outcome, Recipe
from steps.services.text import TextModel
from steps.stages.details import AnalysisDetails, WriteDetails
from steps.stages.internal_linked import bank_index, subject_of
from steps.stages.pages import read_sources
from steps.stages.structured_output import ModelCaller, text_model
from steps.stages.write import by_section, small_model, whole
from steps.stages.writing_context import WritingContext
from steps.workspace import Workspace
from steps.workspace.row import Row

Drafter = Callable[[WritingContext, str, Run], Article]  # Given the brief's text.
Prompts = Mapping[
    str, Sequence[str]
]  # The templates that a way of writing uses, and their variables.
PROMPT_TOKENS = 1200
SPARE_MENTIONS = 3  # Beyond `links.min`, since the writer leaves out those that do not fit.


def recipe(workspace: Workspace, row: Row) -> Recipe:
    writing = WritingContext.of(workspace, row)
    made, prompts = _by_agent(writing) if workspace.settings.stages.write else _by_model(writing)
    made = replace(made, files=(*made.files, *writing.prompter.files(*prompts)))
    # The rules reach the prompt but are no input: a new rule mends articles, not rewrites them.
    columns = row.columns("keyword", "outline", "format")
    return writing.following_format(made, lambda chosen: chosen.prompter.inputs(*prompts) | columns)


def _by_agent(writing: WritingContext) -> tuple[Recipe, Prompts]:
    from steps.stages.agents import draft_agent
    from steps.stages.agents.agent import Agent

    agent = Agent(writing.workspace, writing.row, "write")
    action = partial(write, writing, partial(draft_agent.draft, agent), whole.PROMPTS)
    return agent.recipe(
        {}, action, check=partial(writing.try_prompts, whole.PROMPTS)
    ), whole.PROMPTS


def _by_model(writing: WritingContext) -> tuple[Recipe, Prompts]:
    settings, model = writing.workspace.settings, text_model(writing.workspace, "write")
    mode, english = settings.write.mode, base_language(writing.context.language) == "en"
    prompts: Prompts
    if mode == "whole" or not (mode or model.is_builtin):
        draft, prompts = whole.draft, whole.PROMPTS
    elif model.is_builtin and english:
        draft, prompts = small_model.draft, small_model.PROMPTS
    else:
        draft, prompts = by_section.draft, by_section.PROMPTS

    def drafter(told: WritingContext, brief: str, run: Run) -> Article:
        return draft(told, brief, ModelCaller(model, run, "write"))

    inputs = model.settings.identity("write") | settings.write.chosen("write")
    if mode in (None, usual := "sections" if model.is_builtin else "whole"):
        inputs["setting write.mode"] = Equivalent(mode and [mode], (None, [usual]))
    return Recipe(
        inputs,
        partial(write, writing, drafter, prompts),
        limits=model.settings.max_output_tokens,
        estimate=partial(_estimate, writing, model, settings.brief.tokens, len(prompts)),
        check=partial(_check, writing, model, prompts, english),
        prepare=model.prepare,
    ), prompts


def write(writing: WritingContext, drafter: Drafter, prompts: Prompts, run: Run) -> Outcome:
    if pinned := run.pinned(filenames.DRAFT) or _from_own_text(run):
        article = read_draft(decode(pinned, f"cache/{run.slug}/{filenames.DRAFT}"))
        earlier = run.previous(WriteDetails)
        details = WriteDetails(edited=True, date=earlier.date if earlier else "")
        return Outcome({filenames.DRAFT: pinned, filenames.OUTLINE: _outline(article)}, details)
    writing, brief = writing.in_format(run.details(AnalysisDetails)), run.text(filenames.BRIEF)
    # Kept from the first attempt, or a new day or a new page would make a paid reply useless.
    ruleless = [
        writing.blank_prompt(name, variables, rules=()) for name, variables in prompts.items()
    ]
    occasion = ["writer's occasion", fingerprint([writing.row.keyword, ruleless, brief])]
    today, mentions = json.loads(run.keep(occasion, partial(_occasion, writing, brief)))
    writing = replace(
        writing.with_research(read_sources(run), read_brief(brief), today), mentions=mentions
    )
    article = writing.cleaned(drafter(writing, brief, run))
    if not (article.title and article.meta_title and article.meta_description):
        run.reject_all("no title or metadata")
        raise ContentFailure(f"The draft's title or metadata held no text. {Remedy.RETRY}")
    files = {filenames.DRAFT: draft_file(article), filenames.OUTLINE: _outline(article)}
    return Outcome(files, WriteDetails(edited=False, date=today))


def _from_own_text(run: Run) -> bytes | None:
    """A text that a person put in the cache before the first build is its own draft."""
    content, metadata = (
        decode(run.pinned(name) or b"", f"cache/{run.slug}/{name}")
        for name in (filenames.CONTENT, filenames.METADATA)
    )
    if not content:
        return None
    if not metadata:
        title, body = split_title(content)
        opening = next((block.text for block in blocks(body) if not block.level), title)
        metadata = metadata_file(Article(title, title, shorten(opening, 160, placeholder="…"), ""))
    return draft_file(read_article(content, metadata)).encode()


def _occasion(writing: WritingContext, brief: str) -> bytes:
    workspace, links, mentions = writing.workspace, writing.workspace.settings.links, []
    if links.max or links.min:
        index = bank_index(workspace, writing.context.language)
        most = max(links.min, 2) + SPARE_MENTIONS
        mentions = pages_to_mention(index, subject_of(workspace, writing.row), brief, most)
    return json.dumps([date.today().isoformat(), mentions]).encode()


def _outline(article: Article) -> str:
    headings = [block for block in blocks(article.body) if block.level]
    items = (f"{'  ' * max(0, heading.level - 2)}- {heading.text}\n" for heading in headings)
    return without_ids(f"# {article.title}\n\n{''.join(items)}")


def _estimate(
    writing: WritingContext, model: TextModel, brief_tokens: int, prompts: int
) -> Estimate:
    sent = prompts * brief_tokens + (1 if prompts == 1 else 8) * PROMPT_TOKENS
    words = writing.likely_words
    return Estimate(model.estimate(sent // 4, words // 2), model.estimate(sent, words * 2))


def _check(writing: WritingContext, model: TextModel, prompts: Prompts, english: bool) -> None:
    writing.try_prompts(prompts)
    model.check()
    if model.is_builtin and not model.settings.model and not english:
        raise InputError(
            "The built-in model writes only English. For other languages, name another model "
            "under [text] in pseo.toml."
        )
