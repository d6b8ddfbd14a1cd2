"""How a build ended."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from textwrap import indent

from steps.base import filenames
from steps.base.inputs import ORDERS, describe_change
from steps.base.messages import count, some, some_warnings
from steps.base.remedies import Remedy
from steps.build.session import Build
from steps.engine.executor import Failure
from steps.engine.store.costs import Spending, spent_since
from steps.graph import ARTICLE, QUALITY_CHECK
from steps.stages.details import CheckDetails

LISTED = 10


@dataclass(frozen=True)
class Summary:
    up_to_date: int
    built: list[str] = field(default_factory=list)
    failures: dict[str, Failure] = field(default_factory=dict)
    waiting_rewrites: list[str] = field(default_factory=list)
    spent: Spending = field(default_factory=Spending)
    paths: list[str] = field(default_factory=list)
    warnings: dict[str, list[str]] = field(default_factory=dict)
    partly_built: dict[str, str] = field(default_factory=dict)  # By slug: the last stage asked for.
    proposed: list[str] = field(default_factory=list)  # Revised, in edits that wait for a person.
    unrevised: list[str] = field(default_factory=list)  # No edit was made for their note.

    @classmethod
    def of(cls, build: Build, selected: int) -> "Summary":
        failures, waiting = build.executor.failures, build.executor.waiting_rewrites
        ended = [slug for slug in build.ended if slug not in failures and slug not in waiting]
        warnings, reached = {}, dict(build.restored)
        for slug in ended:
            if QUALITY_CHECK.name in build.plans[slug].tasks:
                checked = build.cache.records.latest_details(slug, CheckDetails)
                if checked and (found := checked.review.warnings):
                    warnings[slug] = found
            *_, reached[slug] = build.plans[slug].recipes
        built = [slug for slug, last in reached.items() if last == ARTICLE.name]
        partly_built = {slug: last for slug, last in reached.items() if last != ARTICLE.name}
        paths = [f"cache/{slug}/{filenames.ARTICLE}" for slug in built]
        spent = spent_since(build.workspace.store, build.last_entry)
        return cls(
            selected - len(build.plans) - len(build.restored) - build.unexamined,
            built,
            failures,
            sorted(waiting),
            spent,
            paths,
            warnings,
            partly_built,
            *_revised(build, ended),
        )

    def data(self) -> dict[str, object]:
        failures = {slug: failure._asdict() for slug, failure in self.failures.items()}
        shown = {name: value for name, value in vars(self).items() if name != "failures"}
        return shown | {"setbacks": failures, "spent": vars(self.spent)}

    def lines(self) -> list[str]:
        causes: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for slug, (stage, status, message) in self.failures.items():
            causes[status, message].append(f"{stage}:{slug}")
        lines = []
        for slug, warnings in list(self.warnings.items())[:LISTED]:
            lines += [f"{slug}:", *(f"  {line}" for line in some_warnings(slug, warnings))]
        for (state, message), tasks in list(causes.items())[:LISTED]:
            lines += [f"{state.capitalize()}: {some(tasks, 3)}", indent(message, "  ")]
        if len(causes) > LISTED:
            lines.append(f"And {count(len(causes) - LISTED, 'more cause')}. {Remedy.SEE_ARTICLES}")
        if self.waiting_rewrites:
            lines.append(
                f"Not rewritten: {count(len(self.waiting_rewrites), 'article')}, which is more "
                f"than budget.rewrites. {Remedy.ALLOW_REWRITES}"
            )
        if self.proposed:
            lines.append(
                f"Proposals wait for {count(len(self.proposed), 'article')}: {some(self.proposed)}."
            )
        if self.unrevised:
            lines.append(f"No edit was made for the note on {some(self.unrevised)}.")
        failed = sum(failure.status == "failed" for failure in self.failures.values())
        stages = Counter(self.partly_built.values())
        tallies = {f"taken as far as {stage}": number for stage, number in stages.items()}
        tallies |= {"up to date": self.up_to_date, "failed": failed}
        tallies["pending"] = len(self.failures) - failed
        rest = "".join(f", {number:,} {label}" for label, number in tallies.items() if number)
        lines.append(f"{len(self.built):,} built{rest}. Cost: {self.spent.in_words}.")
        if len(self.paths) > LISTED:
            return [*lines, f"  cache/<slug>/{filenames.ARTICLE}"]
        return lines + [f"  {path}" for path in self.paths]


def _revised(build: Build, slugs: list[str]) -> tuple[list[str], list[str]]:
    """Those whose revision left a proposal, and those for whose note it made no edit."""
    proposed, unrevised = [], []
    for plan in (build.plans[slug] for slug in slugs):
        if plan.revising and (plan.revising.outdated or any(step.buys for step in plan.steps)):
            from steps.workspace.revisions import Revisions  # Slow to import, and seldom needed.

            revisions = Revisions.of(build.workspace.store, plan.slug)
            asked = any(describe_change(ORDERS) in step.reasons for step in plan.steps)
            if asked and any(not note.edited for note in revisions.undone):
                unrevised.append(plan.slug)
            elif revisions.waiting:
                proposed.append(plan.slug)
    return proposed, unrevised
