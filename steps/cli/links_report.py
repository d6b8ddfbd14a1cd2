"""`pseo links report`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict

import click

from steps.base.messages import count
from steps.cli.options import json_option, open_workspace, print_json, print_table
from steps.reports.link_report import LinkReport, link_report


@click.command()
@click.option("--check", is_flag=True, help="Fetch every linked page; exit with 1 if one is dead.")
@click.option("--limit", default=20, type=click.IntRange(min=1), help="Rows in each table.")
@json_option
def report(check: bool, limit: int, as_json: bool) -> None:
    """Show the most-linked pages, and the orphans that nothing links to."""
    found = link_report(open_workspace(), check=check)
    if as_json:
        print_json(asdict(found))
    else:
        _print(found, limit)
    if any(problem.state == "dead" for problem in found.problems or ()):
        sys.exit(1)


def _print(found: LinkReport, limit: int) -> None:
    click.echo(f"Articles: {found.articles}. Links: {found.links}. Orphans: {len(found.orphans)}.")
    most = [(len(page.linked_from), page.url, page.title) for page in found.most_linked]
    _table("Most linked", ("LINKS", "URL", "TITLE"), most, limit)
    orphans = [(page.url, page.title) for page in found.orphans]
    _table("Orphans: no page links to these", ("URL", "TITLE"), orphans, limit)
    if orphans and found.unread_pages:
        click.echo(
            f"The links on {count(found.unread_pages, 'page')} of the bank are unknown. "
            "`pseo links import SOURCE --refresh` reads them."
        )
    listed = [(page.url, page.title) for page in found.only_in_navigation]
    _table("Linked only from menus and lists of posts", ("URL", "TITLE"), listed, limit)
    short = list(found.short_articles.items())
    _table("Articles short of anchors", ("SLUG", "LINKS IN THE TEXT"), short, limit)
    if found.problems:
        rows = [(p.state, p.url, len(p.linked_from), p.reason) for p in found.problems]
        _table("Dead or unchecked", ("STATE", "URL", "LINKS", "REASON"), sorted(rows), len(rows))
        if any(problem.state == "dead" for problem in found.problems):
            click.echo("\nTake dead pages out of linkbank/ and run `doit` to link again, for free.")
    elif found.problems is not None:
        click.echo("\nEvery linked page answered.")


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]], limit: int) -> None:
    if rows:
        click.echo(f"\n{title}")
        print_table(header, rows[:limit])
    if len(rows) > limit:
        click.echo(f"and {len(rows) - limit} more; see --limit or --json")
