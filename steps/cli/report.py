"""`pseo report`."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from textwrap import fill, indent
from typing import Any

import click

from steps.base.messages import count, printable, some
from steps.cli.csv_output import csv_option, print_csv, usd
from steps.cli.options import json_option, open_workspace, print_json, print_table
from steps.reports.performance.earnings import Account, Earnings
from steps.reports.performance.opportunities import OpportunityFinder
from steps.reports.performance.thresholds import TITLES

PAGES_SHOWN, OPPORTUNITIES_SHOWN = 20, 5
TAKE = "pseo performance take "  # An id follows, never text from an export.
FIGURES = ("published", "cost_usd", "clicks", "impressions", "position")
COLUMNS = {
    "page": ("url", "slug", "pillar", *FIGURES),
    "pillar": ("pillar", *FIGURES),
    "month": ("month", *FIGURES, "days"),
    "opportunity": ("kind", "url", "slug", "queries", "evidence", "taken", "command", "remark"),
}


@click.command()
@click.option(
    "--since", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="Only from this day on."
)
@click.option("--all", "everything", is_flag=True, help="List every page and opportunity.")
@csv_option
@click.option(
    "--by", type=click.Choice(list(COLUMNS)), help="With --csv, what a row is. Default: page."
)
@json_option
def report(
    since: datetime | None, everything: bool, as_csv: bool, by: str | None, as_json: bool
) -> None:
    """Show what was published, what it cost and earned in search, and what to do next."""
    if by and not as_csv:
        raise click.UsageError("--by goes with --csv.")
    earnings = Earnings(open_workspace(), since and since.date())
    if as_csv and by != "opportunity":
        return _print_csv(by or "page", earnings.data()[f"{by or 'page'}s"])
    finder = OpportunityFinder(earnings.workspace, earnings.tables, earnings.addresses)
    if as_json or as_csv:
        data = finder.data()
        for each in data["opportunities"]:
            each["command"] = each["action"] and TAKE + each["id"]
        if as_csv:
            return _print_csv("opportunity", data["opportunities"])
        return print_json(earnings.data() | data)
    _print_earnings(earnings, None if everything else PAGES_SHOWN)
    if earnings.tables.imports:
        _print_opportunities(finder, None if everything else OPPORTUNITIES_SHOWN)
    else:
        click.echo("\nAdd clicks and positions with `pseo performance import FILE`.")


def _print_csv(by: str, rows: Sequence[Mapping[str, Any]]) -> None:
    def cell(row: Mapping[str, Any], name: str) -> object:
        if name == "cost_usd":
            return usd(row["cost_micro_usd"])
        if name in ("month", "published", "taken") and isinstance(row[name], str):
            return date.fromisoformat(f"{row[name]}-01"[:10])  # So that it is not kept as text.
        return " | ".join(row[name]) if name == "queries" else row[name]

    print_csv(COLUMNS[by], ([cell(row, name) for name in COLUMNS[by]] for row in rows))


def _traffic(account: Account, measured: object) -> list[str]:
    position = f"{account.position:.1f}" if account.position else ""
    return [f"{account.clicks:,}", f"{account.impressions:,}", position] if measured else [""] * 3


def _print_earnings(earnings: Earnings, most: int | None) -> None:
    total, since = earnings.total, f" since {earnings.since}" if earnings.since else ""
    click.echo(f"Published {count(total.published, 'article')} and spent {total.cost}{since}.")
    if periods := earnings.tables.periods:
        earned = f"{count(total.clicks, 'click')} from {count(total.impressions, 'impression')}"
        click.echo(f"The site had {earned} in {some([*map(str, periods)])}.")
    for note in earnings.notes:
        click.echo(note)
    header, measured = (
        ("Published", "Cost", "Clicks", "Impressions", "Position"),
        earnings.has_pages,
    )
    tables: dict[tuple[str, ...], list[tuple[object, ...]]] = {
        ("Month", *header, "Days"): [
            (name, a.published, a.cost, *_traffic(a, a.days), a.days or "")
            for name, a in earnings.months.items()
        ],
        ("Pillar", *header): [
            (name, a.published, a.cost, *_traffic(a, measured))
            for name, a in earnings.pillars.items()
        ],
        ("Page", *header): [
            (
                p.slug or p.url[:80],
                p.published,
                p.slug and p.account.cost,
                *_traffic(p.account, measured),
            )
            for p in earnings.pages[:most]
        ],
    }
    for names, rows in tables.items():
        if rows:
            click.echo()
            print_table(names, rows)
    _print_rest(earnings.pages, most)


def _print_rest(everything: Sequence[object], most: int | None) -> None:
    if most and len(everything) > most:
        click.echo(f"and {len(everything) - most:,} more, which --all lists")


def _print_opportunities(finder: OpportunityFinder, most: int | None) -> None:
    for kind, found in finder.by_kind().items():
        unknown = finder.unknown.get(kind)
        click.echo(f"\n{TITLES[kind]}: {'not known' if unknown else len(found) or 'none'}")
        click.echo(indent(fill(finder.basis(kind), 96), "  "))
        for each in found[:most]:
            lines = [each.evidence, each.remark]
            if each.taken or each.action:
                take = f"{each.action}: {TAKE}{each.id}"
                lines.append(f"Taken on {each.taken}." if each.taken else take)
            elif not each.remark:
                lines.append("It is not one of pseo's articles. `pseo adopt` can make it one.")
            said = indent("\n".join(filter(None, lines)), "    ")
            click.echo(printable(f"\n  {each.name}\n{said}"))
        _print_rest(found, most)
