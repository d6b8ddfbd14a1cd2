"""The files and details that a quality check ends with."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from steps.base import filenames
from steps.base.messages import count
from steps.base.remedies import Remedy
from steps.content.check_report import describe, findings_section, report_file, text_id
from steps.content.document import Citation, CitedSource, ReviewSummary
from steps.content.evidence import Claim
from steps.content.evidence.claims_file import claims_file
from steps.content.markdown.article_files import content_file, draft_file, metadata_file
from steps.content.markdown.language import length_unit
from steps.content.model import Article, Finding, Source
from steps.content.near_duplicates import signature
from steps.content.scores import scores
from steps.engine.stage import Outcome
from steps.stages.details import CheckDetails
from steps.stages.quality_check.loop import Round
from steps.stages.writing_context import WritingContext

SHOWN_FINDINGS = 3


def outcome(
    slug: str,
    article: Article,
    review: ReviewSummary,
    writing: WritingContext,
    *,
    findings: Sequence[Finding] = (),
    rounds: Sequence[Round] = (),
    kept_files: Mapping[str, bytes],
    pin: bool = False,
    cites: bool = True,
) -> Outcome:
    """`kept_files` stand as they are, in place of what would be generated."""
    context, brief = writing.context, writing.brief
    claims = context.claims(article)
    marks = scores(article, brief.key_terms, context.language)
    story = [
        f"Round {number}: {count(len(each.serious), 'serious finding')} from {each.judge}."
        for number, each in enumerate(rounds, 1)
    ]
    files: dict[str, str | bytes] = {
        filenames.CONTENT: content_file(article),
        filenames.METADATA: metadata_file(article),
        filenames.REPORT: report_file(
            article, review.decision, findings, review.warnings, claims, marks, story
        ),
    }
    for number, each in enumerate(rounds, 1):
        files[f"{filenames.ROUNDS}{number}-article.md"] = draft_file(each.article)
        files[f"{filenames.ROUNDS}{number}-findings.md"] = findings_section(each.findings)
    used = {passage.source_id for passage in brief.passages}
    used.update(claim.passages[0].source_id for claim in claims if claim.values and claim.passages)
    sources = [
        CitedSource(id=s.id, title=s.title, url=s.location if "://" in s.location else None)
        for s in context.sources
        if s.id in used
    ]
    details = CheckDetails(
        pass_decision=review.decision,
        text=text_id(article),
        review=review,
        findings=list(findings),
        scores=marks,
        sources=sources,
        signature=signature(article.body),
        citations=_citations(claims, context.sources) if cites else None,
    )
    failure = (
        _failure(slug, review, findings, pin or bool(kept_files))
        if review.decision == "repair_needed"
        else None
    )
    risks = ["No model has reviewed this text."] * (review.decision == "unreviewed")
    if 0 < (floor := context.rules.min_words) < writing.usual_floor:
        risks.append(
            f"The sources are too thin for {writing.usual_floor:,} "
            f"{length_unit(context.language)}, so the floor for this article is {floor:,}. "
            "Add sources for a longer one."
        )
    files = files | dict(kept_files) | {filenames.CLAIMS: claims_file(claims)}
    return Outcome(files, details, (*risks, *review.warnings), failure, pin)


def _citations(claims: Sequence[Claim], sources: Sequence[Source]) -> list[Citation]:
    """A source is credited for what the writer cited it for, or for a figure that it gives."""
    lines: defaultdict[str, set[int]] = defaultdict(set)
    for claim in claims:
        if claim.line and claim.state in ("sourced", "derived"):
            for passage in claim.backing.cited or claim.passages[:1]:
                lines[passage.source_id].add(claim.line)
    return [
        Citation(url=url, given=s.given and "://" in s.location, lines=sorted(lines[s.id]))
        for s in sources
        if (url := s.url or s.location).lower().startswith(("http://", "https://")) and lines[s.id]
    ]


def _failure(slug: str, review: ReviewSummary, findings: Sequence[Finding], pinned: bool) -> str:
    remedy = Remedy.EDIT_OR_UNPIN if pinned else Remedy.EDIT_OR_RETRY
    shown = "".join(f"  {describe(finding)[:300]}\n" for finding in findings[:SHOWN_FINDINGS])
    return (
        f"cache/{slug}/{filenames.CONTENT} still fails after {count(review.repairs, 'repair')}:\n"
        f"{shown}The research and the text are kept; {filenames.REPORT} has every finding. "
        + remedy.format(slug=slug)
    )
