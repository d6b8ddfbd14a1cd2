"""`pseo ideas` and `pseo outline`."""

import os
import sys
from dataclasses import asdict, replace

import click

from steps.base.errors import InputError
from steps.base.messages import count, printable
from steps.build.doit_loader import run_doit
from steps.build.planning import price_range
from steps.build.request import BuildRequest
from steps.build.selection import Selection
from steps.cli.options import (
    confirm,
    json_option,
    open_workspace,
    print_json,
    print_table,
    selection_options,
    yes_option,
)
from steps.editorial.ideas import MOST, USUAL, IdeaOrder, prices_to_write
from steps.editorial.outlines import OutlineOrder
from steps.engine.store.costs import last_entry
from steps.graph import ANALYSIS


@click.command()
@click.argument("seed", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(1, MOST), default=USUAL, help=f"Ideas to add; {USUAL} if unset."
)
@click.option("--dry-run", is_flag=True, help="Show the price, and buy nothing.")
@yes_option
@json_option
def ideas(seed: tuple[str, ...], limit: int, dry_run: bool, yes: bool, as_json: bool) -> None:
    """Add ideas around a seed topic, sorted into pillars and clusters.

    The price is shown first. What keywords.csv or the link bank covers is left out.
    """
    workspace = open_workspace()
    order = IdeaOrder(workspace, " ".join(seed), limit)
    price = "free" if order.is_free else price_range(order.price)
    click.echo(f"Price of finding up to {count(limit, 'idea')}: {price}.", err=True)
    if not order.providers:
        click.echo("No search provider offers phrases, so all will be the model's own.", err=True)
    if dry_run:
        return print_json(order.data()) if as_json else None
    if not order.is_free:
        confirm("Go ahead?", yes)
    added = order.buy()
    priced = prices_to_write(workspace, added.rows)
    if as_json:
        rows = [asdict(row) | {"estimate": vars(price)} for row, price in priced]
        return print_json({"ideas": rows, "left_out": added.left_out, "spent": vars(added.spent)})
    if priced:
        print_table(
            ("pillar", "cluster", "slug", "price to write"),
            ((row.pillar, row.cluster, row.slug, price_range(price)) for row, price in priced),
        )
        click.echo()
    click.echo(added.message + " `pseo pick` chooses which to write." * bool(priced))


@click.command()
@selection_options
@yes_option
@json_option
def outline(selection: Selection, yes: bool, as_json: bool) -> None:
    """Fill the blank `outline` of rows that have no draft, with one small call each.

    A row with no brief is researched first. For rows chosen by a filter, it asks before it buys.
    The exit status is 1 if any outline could not be made.
    """
    if selection.is_everything:
        raise click.UsageError("Name the slugs, or choose with --pillar, --cluster or --status.")
    workspace = open_workspace()
    rows, since = replace(selection, limit=None).rows(workspace), last_entry(workspace.store)
    order = OutlineOrder(workspace, rows, selection.limit)
    if order.problem:
        raise InputError(order.problem)
    if number := len(order.ready) + len(order.research):
        price = price_range(order.price + order.research_price + order.later_price)
        research = ", with the research" * bool(order.research)
        click.echo(f"Price of {count(number, 'outline')}{research}: {price}.", err=True)
        confirm("Go ahead?", yes or bool(selection.slugs))
    if order.research:
        os.chdir(workspace.root)
        request = BuildRequest(Selection(tuple(order.research)), ANALYSIS.name, as_json=True)
        build = run_doit(request)[1].build
        if build and build.purchases.stopping.is_set():
            raise click.Abort
        order = OutlineOrder(workspace, rows, selection.limit)
    result = order.buy(since)
    if as_json:
        print_json(result.data())
    else:
        for slug, headings in result.outlines.items():
            click.echo(printable("\n  ".join([f"{slug}:", *headings])))
        for slug, reason in (
            (result.left_out if selection.slugs else {}) | result.failures
        ).items():
            click.echo(printable(f"{slug}: {reason}"))
        after = " Change them in keywords.csv, then run `pseo build`." * bool(result.outlines)
        click.echo(result.message + after)
    sys.exit(bool(result.failures))
