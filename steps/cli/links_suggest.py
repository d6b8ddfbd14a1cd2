"""`pseo links suggest`."""

import csv
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, fields
from typing import TYPE_CHECKING

import click

from steps.base.messages import count, printable
from steps.cli.options import complete_slug, json_option, open_workspace, print_json, print_table
from steps.workspace.sheets.cells import to_cell

if TYPE_CHECKING:
    from steps.editorial.link_suggestions import Suggestion

CONTEXT = 30  # Characters of the sentence on each side of the anchor, in the table.
LONGEST_SENTENCE = 2000


@click.command()
@click.argument("targets", metavar="[SLUG]...", nargs=-1, shell_complete=complete_slug)
@click.option("--from", "sources", multiple=True, metavar="SLUG", help="Only links on this page.")
@click.option("--propose", is_flag=True, help="Make a proposal of each link for an adopted post.")
@click.option("--limit", default=50, type=click.IntRange(min=1), help="Rows in the table.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@json_option
def suggest(
    targets: Sequence[str],
    sources: Sequence[str],
    propose: bool,
    limit: int,
    as_csv: bool,
    as_json: bool,
) -> None:
    """List the links that the site's pages should gain. Nothing is bought.

    With slugs or addresses, only the links to those pages.
    """
    from steps.build.planning import open_cache
    from steps.editorial.link_proposals import propose_links
    from steps.editorial.link_suggestions import Suggester, Suggestion

    workspace = open_workspace()
    suggester, cache = Suggester(workspace), open_cache(workspace)
    found: list[Suggestion] = []
    proposed = 0
    for page in suggester.suggest(suggester.named(targets), suggester.named(sources)):
        found += page.suggestions
        proposed += propose_links(workspace, cache, page) if propose else 0
    if as_json:
        print_json({"suggestions": found, "proposed": proposed, "unread_pages": suggester.unread})
        return
    if as_csv:
        cells = (
            [to_cell(printable(cell[:LONGEST_SENTENCE])) for cell in astuple(each)]
            for each in found
        )
        header = [field.name for field in fields(Suggestion)]
        csv.writer(sys.stdout, lineterminator="\n").writerows([header, *cells])
        sys.stdout.flush()
    elif found:
        site = workspace.settings.site.url or ""
        rows = (
            (s.page.removeprefix(site), _excerpt(s), s.target.removeprefix(site))
            for s in found[:limit]
        )
        print_table(("PAGE", "SENTENCE, WITH THE [ANCHOR]", "TARGET"), rows)
        more = len(found) - limit
        click.echo(f"and {more:,} more; see --limit, --csv or --json\n" if more > 0 else "")
    for line in _summary(found, proposed if propose else None, suggester.unread):
        click.echo(line, err=as_csv)


def _excerpt(suggestion: "Suggestion") -> str:
    before, _, after = suggestion.sentence.partition(suggestion.anchor)
    before = before if len(before) <= CONTEXT else f"…{before[-CONTEXT:].partition(' ')[2]}"
    after = after if len(after) <= CONTEXT else f"{after[:CONTEXT].rpartition(' ')[0]}…"
    return f"{before}[{suggestion.anchor}]{after}"


def _summary(found: Sequence["Suggestion"], proposed: int | None, unread: int) -> list[str]:
    kinds, pages = Counter(each.kind for each in found), len({each.page for each in found})
    lines = [f"{count(len(found), 'link')} for {count(pages, 'page')}."]
    if kinds["article"]:
        lines.append(f"In pseo's articles: {kinds['article']:,}. Run `doit` to add them, for free.")
    if proposed is not None:
        lines.append(f"Made {count(proposed, 'proposal')}. `pseo proposals` shows what waits.")
    elif kinds["adopted"]:
        lines.append(f"In adopted posts: {kinds['adopted']:,}. Add --propose to propose them.")
    if kinds["page"]:
        lines.append(f"In other pages: {kinds['page']:,}. Add them there, or `pseo adopt` those.")
    if unread:
        lines.append(
            f"pseo has no text for {count(unread, 'page')} of the link bank. "
            "`pseo links import SOURCE --refresh` reads it."
        )
    return lines
