"""`pseo rename` and `pseo remove`."""

import sys

import click

from steps.base.messages import count, printable, some
from steps.cli.options import (
    complete_slug,
    confirm,
    json_option,
    open_workspace,
    print_json,
    yes_option,
)
from steps.cli.publish import describe_result, dry_run_option
from steps.publishing import removal
from steps.publishing import rename as renaming
from steps.publishing.results import ReleaseReport, ReleaseResult


@click.command()
@click.argument("old", shell_complete=complete_slug)
@click.argument("new")
@yes_option
@json_option
def rename(old: str, new: str, yes: bool, as_json: bool) -> None:
    """Give an article another slug and address, and mend the links to it. Nothing is bought."""

    def ask(urls: list[str]) -> None:
        if urls:
            confirm(f"Move {some(urls)} to the slug {new}?", yes)

    report = renaming.rename(open_workspace(), old, new, ask)
    unfinished = " Once the above is mended, run this command again." * (not report.ok)
    _finish(report, f"{old} is now {new}.{unfinished}", as_json)


@click.command()
@click.argument("slugs", nargs=-1, required=True, shell_complete=complete_slug)
@click.option("--redirect", metavar="URL", default="", help="Where its address is to lead.")
@click.option("--force", is_flag=True, help="Also if it was edited on the site.")
@dry_run_option
@yes_option
@json_option
def remove(
    slugs: tuple[str, ...], redirect: str, force: bool, dry_run: bool, yes: bool, as_json: bool
) -> None:
    """Take articles down everywhere, mend the links to them, and delete their rows."""

    def ask(results: list[ReleaseResult]) -> None:
        urls = [result.url for result in results if result.ok and result.url]
        down = f", and take down {some(urls)}" if urls else ""
        confirm(f"Remove {count(len(slugs), 'row')} ({some(list(slugs))}){down}?", yes)

    workspace = open_workspace()
    report = removal.remove(workspace, slugs, redirect, force=force, dry_run=dry_run, confirm=ask)
    gone = sorted({*slugs} - {row.slug for row in workspace.rows})
    summary = f"Removed {some(gone)}. To undo that, put the row back with its `slug`."
    _finish(report, summary if gone and not dry_run else "No row was removed.", as_json, dry_run)


def _finish(report: ReleaseReport, summary: str, as_json: bool, dry_run: bool = False) -> None:
    if as_json:
        articles = list(map(vars, report.results))
        print_json({"articles": articles, "problems": report.problems, "notices": report.notices})
    else:
        lines = [describe_result(result, dry_run) for result in report.results]
        lines += [f"The site is not up to date: {problem}" for problem in report.problems]
        click.echo(printable("\n".join([*lines, *report.notices, summary])))
    sys.exit(int(not report.ok))
