"""`pseo build` and `pseo plan`."""

import os
import sys

import click
from doit.doit_cmd import DoitMain

from steps.cli.options import json_option, print_json, print_table, selection_options, yes_option
from steps.engine.stage import Estimate
from steps.loader import Loader
from steps.selection import Selection
from steps.wording import count
from steps.workspace import Workspace

LISTED = 20


@click.command()
@selection_options
@click.option("--rewrite", is_flag=True, help="Rewrite more articles than budget.rewrites.")
@click.option("--jobs", "-j", type=click.IntRange(1, 512), help="Stages to run at once.")
@yes_option
@json_option
def build(selection: Selection, rewrite: bool, jobs: int | None, yes: bool, as_json: bool) -> None:
    """Build what is stale, through doit. The exit status is 1 if any article was not built."""
    os.chdir(Workspace.find().root)
    loader = Loader(selection, rewrite=rewrite or yes, duplicates=yes, as_json=as_json)
    with loader.held:
        status = DoitMain(loader).run(["run", *(["-n", str(jobs)] if jobs else [])])
    sys.exit(min(status, 1))


@click.command()
@selection_options
@json_option
def plan(selection: Selection, as_json: bool) -> None:
    """Show what a build would run, why and at what price. No request is made."""
    from steps import planning
    from steps.cluster import likely_duplicates

    workspace = Workspace.find()
    rows = selection.rows(workspace)
    plans = planning.preview(workspace, rows)
    busy = [plan for plan in plans if plan.steps]
    estimate = planning.total_estimate(plans)
    unwritten = [workspace.row(plan.slug) for plan in busy if not plan.finished_before]
    warnings = likely_duplicates(workspace, unwritten) if unwritten else []
    warnings += dict.fromkeys(plan.problem for plan in plans if plan.problem)
    if as_json:
        articles = [planning.plan_data(plan) for plan in plans]
        print_json({"articles": articles, "estimate": vars(estimate), "warnings": warnings})
        return
    if rewrites := [plan for plan in plans if plan.rewrite_reasons]:
        click.echo(planning.describe_rewrites(rewrites) + "\n")
    if busy:
        steps = (
            (
                f"{step.stage.name}:{plan.slug}",
                step.action,
                planning.price_range(step.estimate) if step.estimate != Estimate() else "",
                "; ".join(step.reasons).partition("\n")[0],
            )
            for plan in busy[:LISTED]
            for step in plan.steps
        )
        print_table(("task", "action", "price", "why"), steps)
        click.echo(
            f"...and {len(busy) - LISTED:,} more; --json lists all.\n" if busy[LISTED:] else ""
        )
    for plan in [plan for plan in plans if plan.skipped][:LISTED]:
        click.echo(f"{plan.slug}: {planning.describe_skipped(plan)}")
    for warning in warnings[:LISTED]:
        click.echo(f"Warning: {warning}")
    click.echo(
        f"{count(len(busy), 'article')} to build, {len(rows) - len(busy):,} up to date. "
        f"Estimate: {planning.price_range(estimate)}."
    )
