"""`pseo try`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from steps.base.messages import count, printable
from steps.base.money import Estimate, dollars
from steps.build.selection import Selection
from steps.cli.options import (
    json_option,
    open_workspace,
    print_json,
    print_table,
    selection_options,
)
from steps.workspace.variant import variant_of


@click.command("try")
@selection_options
@click.option(
    "--prompts",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Use the prompts in this folder in place of those with the same names.",
)
@click.option(
    "--set", "changes", multiple=True, metavar="KEY=VALUE", help="Use this value for a setting."
)
@click.option("--dry-run", is_flag=True, help="Only show the articles and the price.")
@json_option
def try_(
    selection: Selection, prompts: Path | None, changes: Sequence[str], dry_run: bool, as_json: bool
) -> None:
    """Build five articles to one side with other prompts or settings, and compare the versions.

    No article changes. If you then make the change for real, these articles cost nothing.
    With neither --prompts nor --set, it tries what you have changed since the last build.
    """
    from steps.build.planning import price_range
    from steps.editorial.trial import build_pairs, choose_pairs
    from steps.reports.trial_report import pair_data, write_page

    workspace = open_workspace()
    variant = variant_of(workspace, prompts, changes)
    pairs = choose_pairs(workspace, variant, selection)
    slugs, estimate = [p.row.slug for p in pairs], sum((p.estimate for p in pairs), Estimate())
    price = f"Estimate: {price_range(estimate)}."
    click.echo(f"Trying {count(len(pairs), 'article')}: {', '.join(slugs)}. {price}", err=as_json)
    if dry_run:
        return print_json({"slugs": slugs, "estimate": estimate}) if as_json else None
    spent = build_pairs(variant, pairs, lambda pair: click.echo(f".  {pair.row.slug}", err=as_json))
    tried = [*([f"the prompts in {prompts}"] if prompts else []), *changes]
    page = write_page(workspace.root, pairs, tried, spent.in_words)
    articles = list(map(pair_data, pairs))
    versions = [(a["slug"], name, a[name]) for a in articles for name in ("current", "variant")]
    if as_json:
        print_json({"page": page, "estimate": estimate, "spent": spent, "articles": articles})
    else:
        click.echo()
        print_table(
            ("article", "version", "check", "findings", "warnings", "words", "cost", "time"),
            (
                (
                    slug,
                    name,
                    v.verdict,
                    len(v.findings),
                    len(v.warnings),
                    v.words,
                    dollars(v.cost_micro_usd),
                    v.time,
                )
                for slug, name, v in versions
            ),
        )
        for slug, name, version in versions:
            if version.error:
                click.echo(printable(f"\n{slug} ({name}): {version.error}"))
        click.echo(f"\nSpent {spent.in_words}. Read both versions in {page}")
    sys.exit(int(any(version.error for *_, version in versions)))
