"""pseo links: `import` fills the link bank, `suggest` finds links, and `report` shows them."""

import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from steps.base.errors import InputError
from steps.cli.keywords import print_mapping, table_options
from steps.cli.links_report import report
from steps.cli.links_suggest import suggest
from steps.cli.options import json_option, open_workspace, print_json, print_table
from steps.editorial.imports.bank_import import BankImport, BankOptions, import_links
from steps.workspace.linkbank import IMPORTED


@click.group(commands=[report, suggest])
def links() -> None:
    """Fill the link bank, suggest links, or report on them."""


@links.command("import")
@click.argument("source")
@click.option("--include", multiple=True, metavar="TEXT", help="Only addresses that hold this.")
@click.option("--exclude", multiple=True, metavar="TEXT", help="No addresses that hold this.")
@click.option("--limit", type=click.IntRange(min=1), help="At most this many new pages.")
@click.option("--pattern", help="The address of a folder's posts, such as /blog/{year}/{slug}/.")
@click.option("--refresh", is_flag=True, help="Read every page, also known and described ones.")
@table_options
@json_option
def import_(source: str, as_json: bool, **options: Any) -> None:
    """Add the pages in SOURCE to the link bank, and learn from their text and links.

    SOURCE is the address of a site or its sitemap, a folder of Markdown posts, or a file: a
    sitemap, a Screaming Frog export, any table with a url column, or a list of addresses.
    """
    workspace = open_workspace()
    online = source.lower().startswith(("http://", "https://"))
    if not online and not Path(source).exists():
        raise InputError(f"{source} is no file or folder. For a site, start with https://.")
    result = import_links(workspace, source if online else Path(source), BankOptions(**options))
    if as_json:
        print_json(asdict(result))
    else:
        _print_result(result)
    if result.failed or not (result.added or result.known):
        sys.exit(1)


def _print_result(result: BankImport) -> None:
    if result.mapping:
        print_mapping(result.mapping)
        click.echo()
    click.echo(f"Read {result.read:,}; added {len(result.added):,} to {IMPORTED}.")
    for count, text in (
        (result.known, "already in the bank"),
        (result.texts, "had their text and links read"),
        (len(result.removed), "taken out, since the folder no longer has them at that address"),
        (result.filtered, "left out by the filters"),
        (result.not_tried, "not tried, because the site stopped answering"),
    ):
        if count:
            click.echo(f"  {count:,} {text}")
    if result.pattern:
        example = f", as in {result.added[0]}" if result.added else ""
        click.echo(f"\nAddresses were made as {result.pattern}{example}")
        click.echo("If your site's are different, import the folder again with --pattern.")
    if left_out := result.skipped | result.failed:
        examples = {reason: url for url, reason in reversed(left_out.items())}
        counts = Counter(left_out.values()).most_common(10)
        click.echo()
        print_table(["Left out", "Why", "Such as"], [(n, why, examples[why]) for why, n in counts])
    if result.failed:
        click.echo("\nRun the same command again to try those that failed.")
