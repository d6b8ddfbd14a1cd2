"""Stage `write`: the first draft."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from steps import names
from steps.asking import Asker, text_model
from steps.content.artifacts import draft_file, read_draft
from steps.content.markdown import blocks
from steps.content.model import Article
from steps.content.words import base_language
from steps.drafting import guided, sections, whole
from steps.drafting.commission import Commission
from steps.engine.run import Run
from steps.engine.stage import Estimate, Outcome, Recipe
from steps.errors import ContentFailure, InputError
from steps.files import decode
from steps.inputs.row import Row
from steps.pages import read_sources
from steps.services.text import TextModel
from steps.workspace import Workspace

Drafter = Callable[[Commission, str, Asker], Article]
PROMPT_TOKENS = 1000


def recipe(workspace: Workspace, row: Row) -> Recipe:
    settings, model = workspace.settings, text_model(workspace, "write")
    commission, mode = Commission.of(workspace, row), settings.write.mode
    english = base_language(commission.context.language) == "en"
    prompts: Mapping[str, Sequence[str]]
    if mode == "whole" or not (mode or model.is_builtin):
        drafter, prompts = whole.draft, whole.PROMPTS
    elif model.is_builtin and english:
        drafter, prompts = guided.draft, guided.PROMPTS
    else:
        drafter, prompts = sections.draft, sections.PROMPTS
    # The rules reach the prompt but are no input: a new rule mends articles, not rewrites them.
    inputs = (
        commission.prompter.inputs(*prompts)
        | row.columns("keyword", "outline", "format")
        | model.settings.identity("write")
        | settings.write.chosen("write")
    )
    return Recipe(
        inputs,
        partial(write, commission, model, drafter),
        files=commission.prompter.files(*prompts),
        limits=model.settings.max_output_tokens,
        estimate=partial(_estimate, commission, model, settings.brief.tokens, len(prompts)),
        check=partial(_check, commission, model, prompts, english),
        prepare=model.prepare,
    )


def write(commission: Commission, model: TextModel, drafter: Drafter, run: Run) -> Outcome:
    asker = Asker(model, run, "write")
    return write_with(commission, lambda told, brief: drafter(told, brief, asker), run)


def write_with(
    commission: Commission, draft: Callable[[Commission, str], Article], run: Run
) -> Outcome:
    if pinned := run.pinned(names.DRAFT):
        article = read_draft(decode(pinned, f"cache/{run.slug}/{names.DRAFT}"))
    else:
        commission = commission.with_sources(read_sources(run))
        article = draft(commission, run.text(names.BRIEF))
        article = commission.cleaned(article)
        if not (article.title and article.meta_title and article.meta_description):
            raise ContentFailure("The draft's title or metadata held no text. Run `pseo retry`.")
    files = {names.DRAFT: pinned or draft_file(article), names.OUTLINE: _outline(article)}
    return Outcome(files, {"edited": bool(pinned)})


def _outline(article: Article) -> str:
    headings = [block for block in blocks(article.body) if block.level]
    items = (f"{'  ' * max(0, heading.level - 2)}- {heading.text}\n" for heading in headings)
    return f"# {article.title}\n\n{''.join(items)}"


def _estimate(
    commission: Commission, model: TextModel, brief_tokens: int, prompts: int
) -> Estimate:
    calls = 1 if prompts == 1 else 8
    sent, words = brief_tokens + calls * PROMPT_TOKENS, commission.target_words
    return Estimate(model.estimate(sent // 2, words * 5 // 4), model.estimate(sent, words * 2))


def _check(
    commission: Commission, model: TextModel, prompts: Mapping[str, Sequence[str]], english: bool
) -> None:
    commission.try_prompts(prompts)
    model.check()
    if model.is_builtin and not model.settings.model and not english:
        raise InputError(
            "The built-in model writes only English. For other languages, name another model "
            "under [text] in pseo.toml."
        )
