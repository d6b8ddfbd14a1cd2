"""The `internal_linked` stage: links from the article's own words to pages in the link bank."""

import threading
from functools import partial
from itertools import islice
from pathlib import Path

from steps import __version__
from steps.base import filenames
from steps.base.errors import ContentFailure, InputError
from steps.base.files import digest, fingerprint
from steps.base.inputs import BANK, HEADINGS, OWN_URLS
from steps.base.messages import count
from steps.base.remedies import Remedy
from steps.content.document import InternalLink
from steps.content.linking import BankIndex, Link, Linked, Subject, link_article
from steps.content.linking.link import link_options
from steps.content.linking.relevance import Relevance, TextTerms
from steps.content.markdown.article_files import split_title
from steps.content.rules import Context, headings_used
from steps.engine.run import Run
from steps.engine.stage import Outcome, Recipe
from steps.engine.store.link_terms import link_terms_of, save_link_terms
from steps.engine.store.records import StageResult
from steps.settings.links import Links
from steps.stages.details import LinkDetails
from steps.workspace import Workspace
from steps.workspace.row import Row

_indexes: dict[str, tuple[str, BankIndex]] = {}  # By language: the bank's digest and its index.
_indexing = threading.Lock()


def recipe(workspace: Workspace, row: Row) -> Recipe:
    if row.adopted:
        return Recipe({}, _as_it_is)
    settings, language = workspace.settings.links, workspace.language(row)
    context = Context(row.keyword, language, workspace.rules(row))
    headings = headings_used(context)
    subject = subject_of(workspace, row)
    inputs = (
        row.columns("keyword", "pillar", "cluster")
        | workspace.locale_inputs(row)
        | settings.chosen("links")
        | workspace.settings.site.chosen("site", "url")
        | {
            BANK: workspace.bank_digest,
            OWN_URLS: sorted(subject.own_urls),
            HEADINGS: [headings.introduction, headings.related],
        }
    )
    own = Recipe(
        inputs,
        partial(link, workspace, subject, context),
        files=tuple(map(Path, workspace.bank_files)),
        check=partial(_check_bank, workspace, subject),
    )
    if not workspace.settings.stages.internal_linked:
        return own
    from steps.stages.agents import link_agent

    return link_agent.in_place_of(own, workspace, row, context)


def _as_it_is(run: Run) -> Outcome:
    """An adopted post gains only the links that a person accepts."""
    details = LinkDetails(links=[], offsets=[], existing_links=[])
    return Outcome({filenames.LINKED: run.text(filenames.CONTENT)}, details)


def subject_of(workspace: Workspace, row: Row) -> Subject:
    own_urls, site_url = frozenset(workspace.own_urls(row)), workspace.settings.site.url
    return Subject(
        row.keyword,
        row.slug,
        row.pillar,
        row.cluster,
        own_urls,
        site_url or "",
        moved=workspace.moved_pages,
    )


def link(workspace: Workspace, subject: Subject, context: Context, run: Run) -> Outcome:
    content, settings = run.text(filenames.CONTENT), workspace.settings.links
    body = split_title(content)[1]
    linked = link_article(
        body,
        bank_index(workspace, context.language),
        subject,
        headings_used(context, body),
        least=settings.min,
        most=max(settings.min, settings.max),
        previous=_links(run.previous(LinkDetails)),
    )
    if terms := linked.terms:
        source = _source_of_terms(digest(run.read(filenames.CONTENT)), context.language)
        save_link_terms(workspace.store, run.slug, source, terms.lines, terms.topics)
    return outcome(content, linked, settings)


def _links(details: LinkDetails | None) -> list[Link]:
    placed = zip(details.links, details.offsets, strict=True) if details else ()
    return [Link(k.url, k.anchor, k.placement, offset) for k, offset in placed]


def _source_of_terms(content: str, language: str) -> str:
    return f"{content} {language} {__version__}"


def options_digest(workspace: Workspace, row: Row, result: StageResult) -> str:
    """Of the part of the bank that could change this result. Empty if that cannot be told."""
    settings, language = workspace.settings.links, workspace.language(row)
    source = _source_of_terms(result.inputs[filenames.CONTENT], language)
    terms, details = link_terms_of(workspace.store, row.slug, source), LinkDetails.of(result)
    if workspace.settings.stages.internal_linked or not (terms and details):
        return ""
    subject = subject_of(workspace, row)
    if len(details.links) < settings.min:
        try:
            _check_bank(workspace, subject)
        except InputError:  # The stage will say so.
            return ""
    relevance = Relevance(TextTerms(*terms), bank_index(workspace, language), subject)
    least, most = settings.min, max(settings.min, settings.max)
    return fingerprint(
        link_options(relevance, _links(details), details.existing_links, least=least, most=most)
    )


def outcome(content: str, linked: Linked, settings: Links) -> Outcome:
    body = split_title(content)[1]
    in_text = sum(link.placement == "text" for link in linked.links)
    shortfall = f"Only {in_text} of {settings.min} internal links found an anchor in the text"
    fix = "Add `anchors` to pages in linkbank/, or lower `links.min`."
    if in_text < settings.min and settings.strict:
        raise ContentFailure(f"{shortfall}, and `links.strict` is on. {fix}")
    rest = len(linked.links) - in_text
    listed = f"{shortfall}; the list at the end has {count(rest, 'related page')}. {fix}"
    if len(linked.links) < settings.min:
        others = f"only {count(rest, 'other page')}" if rest else "no other page"
        listed = (
            f"{shortfall}, and the link bank has {others} on a related subject in the article's "
            "language, so it falls short. Add such pages, or lower `links.min`."
        )
    return Outcome(
        {filenames.LINKED: content.removesuffix(body) + linked.body},
        details=LinkDetails(
            links=[
                InternalLink(url=k.url, anchor=k.anchor, placement=k.placement)
                for k in linked.links
            ],
            offsets=[link.offset for link in linked.links],
            existing_links=linked.existing,
        ),
        risks=(listed,) if in_text < settings.min else (),
    )


def bank_index(workspace: Workspace, language: str) -> BankIndex:
    with _indexing:
        if language not in _indexes or _indexes[language][0] != workspace.bank_digest:
            _indexes[language] = (workspace.bank_digest, BankIndex(workspace.bank, language))
        return _indexes[language][1]


def _check_bank(workspace: Workspace, subject: Subject) -> None:
    needed = workspace.settings.links.min
    others = (page for page in workspace.bank if not subject.is_at(page.url))
    found = len(list(islice(others, needed)))
    if found < needed:
        raise InputError(
            f"`links.min` is {needed}, but linkbank/ has only {found} "
            f"page{'' if found == 1 else 's'} that `{subject.slug}` can link to. "
            f"{Remedy.IMPORT_LINKS}, or set `min = {found}` under [links] in pseo.toml."
        )
