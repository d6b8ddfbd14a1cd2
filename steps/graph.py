"""The build graph: what each stage reads and writes, and where its recipe is."""

from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from steps.base import filenames as f
from steps.engine.stage import DecisionFile, DecisionKind, Graph, Recipe, Stage
from steps.settings import Settings

if TYPE_CHECKING:
    from steps.engine.store.records import Records, StageResult
    from steps.workspace import Workspace
    from steps.workspace.row import Row


def _classify_report(report: bytes, last: "StageResult") -> DecisionKind:
    from steps.content.check_report import classify
    from steps.stages.details import CheckDetails

    text, checked = report.decode("utf-8-sig", "replace"), CheckDetails.of(last)
    return classify(text, checked.text, checked.pass_decision) if checked else classify(text)


def _release_facts(records: "Records", slug: str) -> Mapping[str, object]:
    from steps.workspace.releases.built_article import release_facts

    return release_facts(records, slug)


def _note_revisions(records: "Records", slug: str, result: "StageResult") -> list[str]:
    from steps.stages.quality_check.proposal_sync import note_revisions

    return note_revisions(records, slug, result)


TEXT = (f.CONTENT, f.METADATA, f.REPORT)
EDIT_TEXT = f"Edit {f.CONTENT} or {f.METADATA} instead."
ASK_FOR_REPAIR = "To have the text repaired, also set `decision: repair_needed`."
EDIT_BRIEF = f"Edit {f.BRIEF}, or add a file to the row's `sources`, instead."

# fmt: off
RESEARCH = Stage("research", reads=(), writes=(f.RESEARCH_RAW, f.RESEARCH),
                 held_by=(f.DRAFT, *TEXT), take="research", evidence_for=f.CONTENT,
                 edit_instead=EDIT_BRIEF)
PAGES = Stage("pages", reads=(f.RESEARCH_RAW,), writes=(f.PAGES,),
              held_by=(f.DRAFT, *TEXT), take="research", evidence_for=f.CONTENT,
                 edit_instead=EDIT_BRIEF)
ANALYSIS = Stage("analysis", reads=(f.RESEARCH_RAW, f.PAGES), writes=(f.BRIEF,),
                 editable=(f.BRIEF,), held_by=(f.DRAFT, *TEXT))
WRITE = Stage("write", reads=(f.BRIEF,), consults=(f.PAGES,), writes=(f.DRAFT, f.OUTLINE),
              editable=(f.DRAFT,), held_by=(f.DRAFT, *TEXT), take="text",
              made_from=(f.CONTENT, f.METADATA),
              edit_instead=f"Edit {f.DRAFT}, or the row's `outline`, instead.")
QUALITY_CHECK = Stage("quality_check", reads=(f.DRAFT, f.BRIEF, f.PAGES),
                      writes=(*TEXT, f.CLAIMS, f.ROUNDS),
                      editable=(f.CONTENT, f.METADATA), take="text", edit_instead=EDIT_TEXT,
                      on_place=_note_revisions,
                      decision_file=DecisionFile(f.REPORT, _classify_report, ASK_FOR_REPAIR))
INTERNAL_LINKED = Stage("internal_linked", reads=(f.CONTENT, f.REPORT), writes=(f.LINKED,),
                        edit_instead=EDIT_TEXT)
IMAGE = Stage("image", reads=(), writes=(f.COVER, f.COVER_INFO), editable=(f.COVER,),
              edit_instead=f"Replace {f.COVER} instead.")
ARTICLE = Stage("article", reads=(f.LINKED, f.METADATA, f.REPORT, f.COVER, f.COVER_INFO),
                writes=(f.ARTICLE, f.IMAGES), reads_results=True, edit_instead=EDIT_TEXT,
                annex=_release_facts)
# fmt: on

# In an order in which they can run. Each module has a `recipe`, and is imported only when needed.
STAGES = (
    (RESEARCH, "steps.stages.research"),
    (PAGES, "steps.stages.pages"),
    (ANALYSIS, "steps.stages.analysis"),
    (WRITE, "steps.stages.write"),
    (QUALITY_CHECK, "steps.stages.quality_check"),
    (INTERNAL_LINKED, "steps.stages.internal_linked"),
    (IMAGE, "steps.stages.image"),
    (ARTICLE, "steps.stages.article"),
)
MODULES = {stage.name: module for stage, module in STAGES}


def build_graph(settings: Settings) -> Graph:
    return Graph(*(_as_set(stage, settings) for stage, _ in STAGES))


def _as_set(stage: Stage, settings: Settings) -> Stage:
    """A free stage becomes one that buys when an agent or an image model takes it over."""
    agents = settings.stages
    if stage is ANALYSIS and agents.analysis:
        return replace(stage, take="research")
    if stage is INTERNAL_LINKED and agents.internal_linked:
        return replace(stage, take="text")
    if stage is IMAGE and settings.image.provider == "card" and not agents.image:
        return replace(stage, reads=(f.CONTENT,))
    if stage is IMAGE:
        waits_for = (f.REPORT,) if settings.image.after_review else ()
        consults = (f.BRIEF, f.DRAFT, *waits_for)
        return replace(stage, consults=consults, held_by=(f.COVER,), take="cover")
    return stage


def recipe(stage: Stage, workspace: "Workspace", row: "Row") -> Recipe:
    made: Recipe = import_module(MODULES[stage.name]).recipe(workspace, row)
    return made
