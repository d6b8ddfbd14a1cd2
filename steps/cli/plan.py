"""`pseo plan`."""

from collections import defaultdict
from collections.abc import Iterator

import click

from steps.base.messages import count, printable
from steps.base.money import Estimate
from steps.build import planning
from steps.build.selection import Selection
from steps.cli.build import until_option
from steps.cli.csv_output import csv_option, print_csv, usd
from steps.cli.options import (
    json_option,
    open_workspace,
    print_json,
    print_table,
    selection_options,
)
from steps.engine.plan import Plan
from steps.reports.forecast import Forecast
from steps.workspace import Workspace

LISTED = 20
COLUMNS = "slug keyword pillar cluster action reason low_usd high_usd search_units".split()


@click.command()
@selection_options
@until_option
@click.option("--tasks", is_flag=True, help="List each stage, not each article.")
@csv_option
@json_option
def plan(selection: Selection, until: str | None, tasks: bool, as_csv: bool, as_json: bool) -> None:
    """Show what a build would run, why and at what price. No request is made."""
    if tasks and as_csv:
        raise click.UsageError("--csv has a row for each article. For each stage, use --json.")
    workspace = open_workspace()
    forecast = Forecast.of(workspace, selection, until)
    if as_json:
        return print_json(forecast.data())
    busy = [plan for plan in forecast.plans if plan.steps]
    busy.sort(key=lambda plan: not any(step.buys for step in plan.steps))
    if as_csv:
        print_csv(COLUMNS, (_csv_row(workspace, plan) for plan in busy))
    else:
        _print_changes(workspace, forecast.plans)
        if busy and tasks:
            _print_tasks(busy)
        elif busy:
            print_table(("article", "action", "price", "why"), _by_pillar(workspace, busy))
            click.echo()
    for line in _closing_lines(forecast):
        click.echo(printable(line), err=as_csv)


def _csv_row(workspace: Workspace, plan: Plan) -> list[object]:
    row, price = workspace.row(plan.slug), plan.estimate
    ends = [
        usd(end if price.known else None) for end in (price.low_micro_usd, price.high_micro_usd)
    ]
    said = planning.action_of(plan), planning.reason_for(plan)
    return [row.slug, row.keyword, row.pillar, row.cluster, *said, *ends, price.units]


def _print_changes(workspace: Workspace, plans: list[Plan]) -> None:
    if rewrites := [plan for plan in plans if plan.rewrite_reasons]:
        click.echo(planning.describe_rewrites(rewrites) + "\n")
    for line in planning.describe_revisions(workspace.store, plans):
        click.echo(line)
        for plan in [plan for plan in plans if plan.sentences][:LISTED]:
            click.echo(printable("\n    ".join([f"  {plan.slug}:", *plan.sentences])))
        click.echo()


def _by_pillar(workspace: Workspace, plans: list[Plan]) -> Iterator[tuple[str, ...]]:
    pillars = defaultdict[str, list[Plan]](list)
    for plan in plans:
        pillars[workspace.row(plan.slug).pillar.casefold()].append(plan)
    grouped = any(pillars)
    for key in sorted(pillars, key=lambda key: (not key, key)):
        members = pillars[key]
        if grouped:
            name = workspace.row(members[0].slug).pillar or "No pillar"
            total = planning.price_range(planning.total_estimate(members))
            yield name, count(len(members), "article"), total, ""
        for plan in members:
            price = planning.price_range(plan.estimate) if plan.estimate != Estimate() else "free"
            said = planning.action_of(plan), price, planning.reason_for(plan)
            yield "  " * grouped + plan.slug, *said


def _print_tasks(plans: list[Plan]) -> None:
    steps = (
        (
            f"{step.stage.name}:{plan.slug}",
            step.action,
            planning.price_range(step.estimate) if step.estimate != Estimate() else "",
            "; ".join(step.reasons).partition("\n")[0],
        )
        for plan in plans[:LISTED]
        for step in plan.steps
    )
    print_table(("task", "action", "price", "why"), steps)
    click.echo(
        f"...and {len(plans) - LISTED:,} more; --json lists all.\n" if plans[LISTED:] else ""
    )


def _closing_lines(forecast: Forecast) -> Iterator[str]:
    for plan in [plan for plan in forecast.plans if plan.skipped][:LISTED]:
        yield f"{plan.slug}: {planning.describe_skipped(plan)}"
    if columns := forecast.sent_columns:
        yield (
            f"Your columns that the model is given as facts: {', '.join(columns)}. "
            "Start a heading with _ to keep its column from the model."
        )
    if columns := forecast.withheld_columns:
        yield f"Kept from the model, as housekeeping: {', '.join(columns)}."
    for warning in forecast.warnings[:LISTED]:
        yield f"Warning: {warning}"
    failed = f", {len(forecast.stuck):,} failed" if forecast.stuck else ""
    yield (
        f"{count(len(forecast.runnable), 'article')} to build, {forecast.up_to_date:,} up to date"
        f"{failed}. Estimate: {planning.price_range(forecast.estimate)}."
    )
