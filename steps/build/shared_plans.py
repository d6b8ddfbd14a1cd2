"""After an edit of the prompts or the bank, one plan serves all to which it means the same."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import fields, replace
from operator import attrgetter

from steps.base.errors import InputError
from steps.base.inputs import FACTS, PROMPTS
from steps.base.lazy import cached_property
from steps.build.freshness import Freshness
from steps.engine.cache import Cache
from steps.engine.plan import Plan, Step
from steps.engine.stage import Recipe
from steps.engine.store import progress
from steps.graph import ANALYSIS, IMAGE, INTERNAL_LINKED, QUALITY_CHECK, WRITE, recipe
from steps.workspace import Workspace
from steps.workspace.row import Row

PROMPTED = (WRITE.name, QUALITY_CHECK.name, IMAGE.name)
CELLS = attrgetter(*(field.name for field in fields(Row)))


class SharedPlans:
    """For articles whose stamps hold but for that edit, so that all else is known to be built."""

    def __init__(self, workspace: Workspace, cache: Cache, freshness: Freshness) -> None:
        """`freshness` has been asked which articles are doubtful."""
        has_agents = any(vars(workspace.settings.stages).values())
        self._workspace, self._cache = workspace, cache
        self._to_link = freshness.bank_changes.to_link
        self._stamps = {} if has_agents else freshness.before_prompt_edit | self._to_link
        self._plans: dict[Hashable, Plan] = {}

    def plan(self, row: Row, make: Callable[[], Plan]) -> Plan:
        if row.slug not in self._stamps or self._filled_in is None:
            return make()
        kind = self._kind(row, self._filled_in)
        if shared := self._plans.get(kind):
            recipes = LaterRecipes(self._workspace, self._cache, row, list(shared.recipes))
            return replace(shared, slug=row.slug, recipes=recipes)
        plan = make()
        if self._holds_for_its_kind(row, plan):
            self._plans[kind] = plan
        return plan

    def _kind(self, row: Row, filled_in: list[str]) -> Hashable:
        """All that a price, a reason or a fault in a template can depend on."""
        slug = row.slug
        return (
            self._stamps[slug].bank,
            slug in self._to_link,
            self._history.get(slug),
            self._formats.get(slug),
            frozenset(self._pins.get(slug, ())),
            (row.format, row.language, row.country, *row.data),
            tuple(map(bool, CELLS(row))),
            repr([getattr(row, name, row.data) for name in filled_in]),
        )

    @cached_property
    def _filled_in(self) -> list[str] | None:
        """The variables in the prompts that count as filled in. None if such a prompt is faulty."""
        from steps.workspace.prompts import SITE_FILES  # Jinja is slow to import.

        prompts = self._workspace.prompts
        try:
            names = [*SITE_FILES, *(f"formats/{name}.md" for name in prompts.formats)]
            return sorted({each for name in names for each in prompts.parse(name).variables})
        except InputError:
            return None

    @cached_property
    def _history(self) -> dict[str, frozenset[str]]:
        return progress.input_history(self._cache.store, PROMPTED, PROMPTS, self._stamps)

    @cached_property
    def _formats(self) -> dict[str, tuple[object, ...]]:
        return progress.details(self._cache.store, ANALYSIS.name, ["format"], self._stamps)

    @cached_property
    def _pins(self) -> dict[str, set[str]]:
        pins = defaultdict(set)
        for slug, name in progress.pinned_files(self._cache.store, self._stamps):
            pins[slug].add(name)
        return pins

    def _holds_for_its_kind(self, row: Row, plan: Plan) -> bool:
        """Not if it rests on the article's own text, as a revision or a stored result does."""
        claimed = self._cache.records.overrides(row.slug).claimed
        steps = [step for step in plan.steps if step.action != "maybe"]
        if row.slug in self._to_link:
            steps = [step for step in steps if step.stage is not INTERNAL_LINKED]
        if claimed != self._pins.get(row.slug, set()) or (claimed and steps):
            return False
        problems = " ".join(step.problem or "" for step in plan.steps)
        return (
            not (plan.revising or row.slug in problems or row.keyword in problems)
            and all(name.startswith(PROMPTS) for name in plan.skipped)
            and all(self._has_new_prompt(plan, step) for step in steps)
        )

    def _has_new_prompt(self, plan: Plan, step: Step) -> bool:
        """Whether no earlier result was made with the prompts as they are now."""
        cache, slug, stage = self._cache, plan.slug, step.stage
        if step.action != "run" or stage.name not in PROMPTED:
            return False
        earlier, overrides = cache.earlier(slug, stage), cache.records.overrides(slug)
        now = cache.assess(slug, stage, plan.recipes[stage.name], earlier, overrides)
        return all(
            any(name.startswith(PROMPTS) and name != FACTS for name in now.differences(r.inputs))
            for r in cache.records.results(slug, stage.name)
        )


class LaterRecipes(Mapping[str, Recipe]):
    """Each is made when it is asked for, which for most shared plans is never."""

    def __init__(self, workspace: Workspace, cache: Cache, row: Row, stages: list[str]) -> None:
        self._workspace, self._graph, self._row, self._stages = workspace, cache.graph, row, stages

    def __getitem__(self, stage: str) -> Recipe:
        if stage not in self:
            raise KeyError(stage)
        return recipe(self._graph.by_name[stage], self._workspace, self._row)

    def __contains__(self, stage: object) -> bool:
        return stage in self._stages

    def __iter__(self) -> Iterator[str]:
        return iter(self._stages)

    def __len__(self) -> int:
        return len(self._stages)
