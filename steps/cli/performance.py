"""`pseo performance import`, `take` and `remove`."""

import sys
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from steps.base.messages import printable
from steps.build.planning import price_range
from steps.cli.build import build
from steps.cli.keywords import table_options
from steps.cli.options import confirm, json_option, open_workspace, print_json, yes_option
from steps.cli.revisions import by_option
from steps.editorial import opportunity as acting
from steps.editorial.imports.search_import import (
    PeriodNeeded,
    SearchReading,
    import_search_export,
)
from steps.reports.performance.opportunities import find_opportunities
from steps.workspace.search_data import remove_import
from steps.workspace.sheets.sheet_file import read_limited

DAY = click.DateTime(["%Y-%m-%d"])


@click.group()
def performance() -> None:
    """Import Search Console's exports, and take the opportunities that `pseo report` finds."""


@performance.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--from", "start", type=DAY, metavar="DATE", help="Its first day, if it does not say."
)
@click.option("--to", "end", type=DAY, metavar="DATE", help="Its last day.")
@table_options
@json_option
def import_(
    file: Path, start: datetime | None, end: datetime | None, as_json: bool, **options: Any
) -> None:
    """Keep the clicks, impressions and positions in FILE, for `pseo report`.

    FILE is Search Console's zip, xlsx or CSV export, or a table from Looker Studio or the API.
    """
    workspace, data = open_workspace(), read_limited(file)
    reading = SearchReading(start and start.date(), end and end.date(), **options)
    try:
        kept, message = import_search_export(workspace, file.name, data, reading)
    except PeriodNeeded:
        if as_json or not sys.stdin.isatty():
            raise
        click.echo(f"Which days does {printable(file.name)} cover? Write each as 2026-01-31.")
        first, last = (click.prompt(f"{end} day", type=DAY).date() for end in ("First", "Last"))
        reading = replace(reading, start=first, end=last)
        kept, message = import_search_export(workspace, file.name, data, reading)
    if as_json:
        return print_json(kept.data())
    click.echo(f"{message}\nSee what it shows with `pseo report`.")


@performance.command()
@click.argument("name", metavar="ID")
@by_option
@yes_option
@click.pass_context
def take(context: click.Context, name: str, by: str, yes: bool) -> None:
    """Take an opportunity: refresh or revise its article, or add its search as an idea.

    A text that someone has edited or approved gets a proposal. No live page changes.
    """
    workspace = open_workspace()
    found = find_opportunities(workspace).named(name)
    if found.slug and found.action:
        price = price_range(acting.price(workspace, found))
        confirm(f"{found.slug}: {found.action.lower()}, for {price}?", yes)
    taken = acting.take(workspace, found, by)
    click.echo(printable(taken.message))
    if taken.build:
        context.invoke(build, slugs=(taken.build,))
    sys.exit(int(not taken.ok))


@performance.command()
@click.argument("name", metavar="FILE_OR_ID")
def remove(name: str) -> None:
    """Stop counting an export that was imported."""
    removed = remove_import(open_workspace().store, name)
    click.echo(f"Removed {removed.file}, for {removed.period}.")
