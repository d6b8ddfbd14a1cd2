"""`pseo refresh`."""

import sys
from collections import Counter
from contextlib import redirect_stdout

import click

from steps.base.errors import InputError
from steps.base.messages import count, printable
from steps.build.planning import price_range
from steps.build.selection import Selection
from steps.cli.build import build
from steps.cli.options import (
    confirm,
    json_option,
    open_workspace,
    print_json,
    selection_options,
    yes_option,
)
from steps.editorial import refresh as refreshing

OUTCOMES = {
    "kept": "no material change, so the text is kept",
    "rewrite": "the brief changed materially, so it is written again",
    "pinned": "the brief changed materially, so edits are proposed for the pinned text",
    "unbuilt": "not refreshed",
    "failed": "the research failed, and the article is as it was",
}


@click.command()
@selection_options
@click.option(
    "--older-than",
    type=click.IntRange(0, 36_500),
    metavar="DAYS",
    help="Only articles researched longer ago than this, oldest first.",
)
@click.option(
    "--no-build", is_flag=True, help="Leave the rewrites and proposals for the next build."
)
@yes_option
@json_option
@click.pass_context
def refresh(
    context: click.Context,
    selection: Selection,
    older_than: int | None,
    no_build: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Research articles again and say what changed. New text is bought only if that matters."""
    workspace = open_workspace()
    if selection.is_everything and older_than is None:
        raise InputError("Name the slugs, or choose articles with --older-than DAYS or a filter.")
    rows = refreshing.due(workspace, selection, older_than)
    if rows and not selection.slugs:
        price = price_range(refreshing.search_estimate(workspace, rows))
        confirm(
            f"Research {count(len(rows), 'article')} again ({price}), and pay to rewrite or "
            "revise those whose brief changes materially?",
            yes,
        )
    results = refreshing.refresh(workspace, rows)
    if as_json:
        print_json({"articles": list(map(vars, results))})
    else:
        for result in results:
            lines = [f"{result.slug}: {OUTCOMES[result.outcome]}", *result.changes, result.message]
            click.echo(printable("\n  ".join(filter(None, lines))))
        tally = Counter(result.outcome for result in results)
        totals = ", ".join(f"{outcome}: {number:,}" for outcome, number in tally.items())
        click.echo(f"Refreshed ({totals})." if results else "No article's research is that old.")
    status = int(any(result.outcome == "failed" for result in results))
    rewrites = tuple(result.slug for result in results if result.outcome in ("rewrite", "pinned"))
    if rewrites and not no_build:
        try:
            with redirect_stdout(sys.stderr if as_json else sys.stdout):
                context.invoke(build, slugs=rewrites, rewrite=True)
        except SystemExit as ended:
            status = int(bool(status or ended.code))
    sys.exit(status)
