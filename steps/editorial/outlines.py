"""An outline for a person to change before the draft is bought."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, field
from functools import partial
from typing import Any

from pydantic import BaseModel

from steps.base import filenames
from steps.base.errors import InputError, PseoError
from steps.base.files import decode, fingerprint
from steps.base.messages import count
from steps.base.money import Estimate
from steps.base.slow_work import counted, working
from steps.build import planning
from steps.build.side_runs import explain_outside_build, replayed, side_purchases, side_run
from steps.build.written import DRAFTED, written_slugs
from steps.content.brief import read_brief
from steps.content.markdown.cleanup import clean_line
from steps.content.markdown.sections import same_heading
from steps.content.rules import section_headings
from steps.editorial.editing import current_file
from steps.engine.plan import Plan
from steps.engine.run import Run
from steps.engine.store import progress
from steps.engine.store.costs import Spending, last_entry, spent_since
from steps.engine.store.ledger import Payer
from steps.graph import ANALYSIS
from steps.stages.details import AnalysisDetails
from steps.stages.structured_output import ModelCaller, text_model
from steps.stages.writing_context import Text, WritingContext
from steps.workspace import Workspace
from steps.workspace.keywords import edit_keywords
from steps.workspace.row import Row
from steps.workspace.row_prompts import fence
from steps.workspace.store_id import require_store

STAGE = "outline"  # In the ledger.
MAX_TOKENS = 3000  # Most of it is room to think.
MOST_HEADINGS, LONGEST_HEADING = 40, 200
OUTLINED = "It has an outline already. Empty that cell to have one proposed."


class HeadingList(BaseModel):
    headings: list[Text]


@dataclass
class FilledOutlines:
    outlines: dict[str, list[str]] = field(default_factory=dict)  # Each of these is by slug.
    left_out: dict[str, str] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    spent: Spending = field(default_factory=Spending)

    @property
    def message(self) -> str:
        failed = f", {len(self.failures):,} failed" * bool(self.failures)
        left = f", {len(self.left_out):,} left alone" * bool(self.left_out)
        made = count(len(self.outlines), "outline")
        return f"{made} made{left}{failed}. {self.spent.statement}"

    def data(self) -> dict[str, Any]:
        return vars(self) | {"spent": vars(self.spent)}


class OutlineOrder:
    """What each row needs before it has an outline, and the price. Making one buys nothing."""

    @working("Pricing outlines")
    def __init__(self, workspace: Workspace, rows: Sequence[Row], limit: int | None = None) -> None:
        """A limit counts only the rows that need an outline."""
        require_store(workspace.root, workspace.store)
        self.workspace, self._cache = workspace, planning.open_cache(workspace)
        self._model = text_model(workspace, "write")
        self.drafted = written_slugs(workspace, rows)
        self.left_out = {
            row.slug: DRAFTED if row.slug in self.drafted else OUTLINED
            for row in rows
            if row.outline or row.slug in self.drafted
        }
        blank = [row for row in rows if row.slug not in self.left_out][:limit]
        plans = planning.priced_preview(workspace, blank, ANALYSIS.name)
        self.research = {plan.slug: plan for plan in plans if plan.steps}
        self.ready = [row for row in blank if row.slug not in self.research]
        self.problem, self.price, self.later_price = "", Estimate(), Estimate()
        try:
            self._check(blank)
            self.price = sum(map(self._price, self.ready), Estimate())
            later = self._estimate(workspace.settings.brief.tokens + 1000, fraction=4)
            self.later_price = sum((later for _ in self.research), Estimate())
        except InputError as error:
            self.problem = str(error)

    @property
    def id(self) -> str:
        return fingerprint([[row.slug for row in self.ready], astuple(self.price)])[:16]

    @property
    def research_price(self) -> Estimate:
        return planning.total_estimate(self.startable)

    @property
    def research_id(self) -> str:
        return planning.plan_id(self.startable)

    @property
    def startable(self) -> list[Plan]:
        return [plan for plan in self.research.values() if plan.has_work and not plan.problem]

    @property
    def obstacles(self) -> dict[str, str]:
        """By slug: why its research cannot start, or did not finish when it last ran."""
        stopped = progress.stage_states(self.workspace.store, self.research)
        problems = {slug: plan.problem for slug, plan in self.research.items() if plan.problem}
        return {
            s.slug: s.message for s in stopped if s.message and s.status != "completed"
        } | problems

    def data(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "estimate": vars(self.price),
            "ready": [row.slug for row in self.ready],
            "to_research": list(self.research),
            "left_out": self.left_out,
            "problem": self.problem or None,
        }

    def _check(self, rows: Sequence[Row]) -> None:
        if rows and self._model.is_builtin:
            raise InputError(
                "The built-in model is too small to propose an outline. Write the headings "
                "yourself, or name another model under [text] in pseo.toml."
            )
        for row in rows[:1]:
            self._model.check()
            WritingContext.of(self.workspace, row).try_prompts({"headings.md": ("brief", "words")})

    def _estimate(self, sent: int, fraction: int = 1) -> Estimate:
        estimate = self._model.estimate
        return Estimate(estimate(sent // fraction, 80), estimate(sent * 3 // 2, MAX_TOKENS))

    def _price(self, row: Row) -> Estimate:
        if replayed(self.workspace, Payer(row.slug, STAGE), partial(self._ask, row)) is not None:
            return Estimate()
        return self._estimate(len(self._prompt(row).encode()) // 4)

    def _writing(self, row: Row) -> WritingContext:
        analysed = self._cache.records.latest_details(row.slug, AnalysisDetails)
        return WritingContext.of(self.workspace, row).in_format(analysed)

    def _prompt(self, row: Row) -> str:
        brief = decode(current_file(self._cache, row.slug, filenames.BRIEF) or b"", "The brief")
        writing = self._writing(row)
        words = writing.length_for(read_brief(brief)).asked
        return writing.prompt("headings.md", brief=fence(brief), words=words)

    def _ask(self, row: Row, run: Run) -> list[str]:
        writing, caller = self._writing(row), ModelCaller(self._model, run, "write")
        standard = section_headings(writing.context)
        for variant in range(2):  # An empty list fits the schema, so its reply stays stored.
            reply = caller.ask(HeadingList, self._prompt(row), MAX_TOKENS, variant=variant)
            lines = (clean_line(h.replace("|", "/"), writing.product_names) for h in reply.headings)
            headings = [
                line[:LONGEST_HEADING]
                for line in dict.fromkeys(lines)
                if line and not any(same_heading(line, name) for name in standard)
            ]
            if headings:
                return headings[:MOST_HEADINGS]
        return []

    def buy(self, since: int | None = None) -> FilledOutlines:
        """For the rows whose brief is ready. One that fails does not stop the others.

        What the ledger holds after the entry `since` counts towards the same run's budget.
        """
        if self.problem:
            raise InputError(self.problem)
        workspace, result = self.workspace, FilledOutlines(left_out=dict(self.left_out))
        result.failures = dict.fromkeys(self.research, "It is not researched yet.") | self.obstacles
        jobs = workspace.settings.build.jobs
        with side_purchases(workspace) as purchases, ThreadPoolExecutor(jobs) as pool:

            def ask(row: Row) -> list[str] | str:
                try:
                    run = side_run(workspace, purchases, Payer(row.slug, STAGE))
                    return self._ask(row, run) or "The model gave no headings. Write them yourself."
                except PseoError as error:
                    return explain_outside_build(error)
                finally:
                    purchases.budget.release(row.slug)

            since = last_entry(workspace.store) if since is None else since
            purchases.budget.workers = jobs
            for charge in purchases.ledger.charges_since(since):
                purchases.budget.carry_over(*charge)
            drafted = written_slugs(workspace, self.ready)  # A build may have held the lock.
            result.left_out |= dict.fromkeys(drafted, DRAFTED)
            rows = [row for row in self.ready if row.slug not in drafted]
            answers = zip(counted("Asking for outlines", rows), pool.map(ask, rows), strict=True)
            self._fill(list(answers), result)
            result.spent = spent_since(workspace.store, since)
        workspace.forget_rows()
        return result

    def _fill(self, answers: list[tuple[Row, list[str] | str]], result: FilledOutlines) -> None:
        with edit_keywords(self.workspace.root, self.workspace.store) as file:
            current = {row.slug: row for row in file.rows}
            for row, answer in answers:
                now = current.get(row.slug)
                if isinstance(answer, str):
                    result.failures[row.slug] = answer
                elif not now or now.outline or now.keyword != row.keyword:
                    result.left_out[row.slug] = "Someone changed its row meanwhile."
                else:
                    file.update(row.slug, outline=answer)
                    result.outlines[row.slug] = answer
                    # A row with an outline no longer takes the format that its research calls for.
                    if not now.format and (chosen := self._writing(row).row.format):
                        file.update(row.slug, format=chosen)
