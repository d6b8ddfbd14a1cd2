"""`pseo compare`."""

import getpass
import sys

import click

from steps.base.errors import InputError
from steps.base.messages import count, printable
from steps.cli.options import (
    complete_slug,
    confirm,
    json_option,
    open_workspace,
    print_json,
    yes_option,
)
from steps.cli.publish import print_report
from steps.publishing import site_changes
from steps.publishing.site_changes import SiteDifference
from steps.settings.publish import live_name


@click.command()
@click.argument("slugs", nargs=-1, shell_complete=complete_slug)
@click.option("--with", "env", help="The environment. Default: the live one.")
@click.option(
    "--take",
    type=click.Choice(["theirs", "ours"]),
    help="Make their changes an edit of your text, or publish yours over them.",
)
@yes_option
@json_option
def compare(
    slugs: tuple[str, ...], env: str | None, take: str | None, yes: bool, as_json: bool
) -> None:
    """Show what was edited, binned or deleted on the site since pseo sent it."""
    workspace = open_workspace()
    env = env or live_name(workspace.settings.publish) or "live"
    if take and len(slugs) != 1:
        raise InputError("--take decides one article at a time. Name its slug.")
    found = site_changes.compare_all(
        workspace, slugs or site_changes.comparable(workspace, env), env
    )
    different = [each for each in found if each.state != "same"]
    for each in different:
        click.echo(printable(_describe(each)), err=as_json)
    notes: list[str] = []
    if take == "ours" and different:
        confirm(f"Publish your version of {slugs[0]} over this?", yes)
        report = site_changes.take_ours(workspace, slugs[0], env, found[0].version)
        print_report(report, env, False, as_json)
        sys.exit(int(not report.ok))
    if take and different:
        notes = site_changes.take_theirs(
            workspace, slugs[0], env, found[0].version, getpass.getuser()
        )
        if found[0].changes:
            notes.append("Their changes are now an edit of your text. Approve it, then publish.")
    if as_json:
        articles = [vars(d) | {"changes": [c._asdict() for c in d.changes]} for d in found]
        print_json({"environment": env, "articles": articles, "notices": notes})
    else:
        total = f"{env}: {len(different):,} of {count(len(found), 'article')} changed there."
        click.echo(printable("\n".join(notes or [total])))


def _describe(difference: SiteDifference) -> str:
    lines = [f"{difference.slug}: {difference.state} {difference.url}"]
    for change in difference.changes:
        lines.append(f"  {change.part.replace('_', ' ')}")
        for side, text in (("ours:  ", change.ours), ("theirs:", change.theirs)):
            lines.append(f"    {side} " + (text or "(nothing)").replace("\n", "\n" + " " * 12))
    return "\n".join(lines)
