"""`pseo cluster`."""

from collections import Counter
from dataclasses import asdict

import click

from steps.base.messages import count
from steps.base.money import dollars
from steps.cli.options import (
    confirm,
    json_option,
    open_workspace,
    print_json,
    print_table,
    yes_option,
)
from steps.content.clustering import KeywordAdvice
from steps.editorial import cluster as clusters
from steps.workspace import Workspace


@click.command()
@click.option("--apply", is_flag=True, help="Record the advice in keywords.csv.")
@click.option("--search", is_flag=True, help="Buy the missing search results, after asking.")
@click.option("--limit", type=click.IntRange(min=1), help="Buy at most this many searches.")
@yes_option
@json_option
def cluster(apply: bool, search: bool, limit: int | None, yes: bool, as_json: bool) -> None:
    """Find keywords that should share one article, or that the site already covers.

    It also proposes a pillar and a cluster for unwritten rows that lack them.
    Keywords are compared by wording, parent keyword and stored search results. Nothing is
    bought without --search, and nothing is changed without --apply.
    """
    if limit and not search:
        raise click.UsageError("--limit counts the searches to buy, so it needs --search.")
    workspace = open_workspace()
    if search:
        _search(workspace, limit, yes)
    advice = clusters.cluster(workspace)
    groups = clusters.new_groups(workspace, advice)
    skipped = clusters.apply(workspace, advice, groups) if apply else []
    if as_json:
        found = {"keywords": list(map(asdict, advice)), "groups": list(map(asdict, groups))}
        print_json({"schema_version": 1, **found, "skipped": skipped})
        return
    _print_advice(advice)
    if groups:
        click.echo()
        print_table(
            ("PILLAR", "CLUSTER", "KEYWORD"),
            sorted((g.pillar, g.cluster, g.keyword) for g in groups),
        )
        click.echo()
    if apply:
        click.echo(f"Rows given a pillar or a cluster: {len(groups):,}.")
        click.echo(
            f"Rows set to `skip` in keywords.csv, with the reason in notes: {len(skipped):,}."
        )
    elif groups or any(each.action != "write" and not each.written for each in advice):
        click.echo("Run `pseo cluster --apply` to record this in keywords.csv.")
    if any(each.action != "write" and each.written for each in advice):
        click.echo("Written articles are never changed. To drop one, set its state to `skip`.")


def _search(workspace: Workspace, limit: int | None, yes: bool) -> None:
    order = clusters.order_searches(workspace, limit)
    if not order.rows:
        click.echo("Every keyword has been searched already.", err=True)
        return
    price = order.price
    ends = dict.fromkeys(map(dollars, (price.low_micro_usd, price.high_micro_usd)))
    parts = [" to ".join(ends)] if price.high_micro_usd else []
    if price.units:
        parts.append(f"about {price.units:,} Ahrefs units")
    cost = " and ".join(parts) or "free"
    click.echo(f"Price of searching {count(len(order.rows), 'keyword')}: {cost}.", err=True)
    if parts:
        confirm("Buy these searches?", yes)
    for refusal in clusters.buy_searches(workspace, order):
        click.echo(refusal, err=True)


def _print_advice(advice: list[KeywordAdvice]) -> None:
    """Each leading keyword, followed by the keywords that join it."""
    place = {each.slug: index for index, each in enumerate(advice)}
    grouped = sorted(advice, key=lambda each: (place[each.into or each.slug], bool(each.into)))
    print_table(
        ("ADVICE", "KEYWORD", "WHY"),
        ((e.action, f"  {e.keyword}" if e.into else e.keyword, e.reason) for e in grouped),
    )
    total = Counter(each.action for each in advice)
    click.echo(
        f"\n{total['write']:,} to write, {total['merge']:,} to merge, "
        f"{total['covered']:,} already covered."
    )
