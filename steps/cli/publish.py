"""`pseo approve`, `pseo unapprove`, `pseo publish` and `pseo unpublish`."""

import getpass
import sys
from datetime import datetime
from functools import partial

import click

from steps.base.messages import count, printable, some
from steps.build.planning import open_cache
from steps.build.selection import Selection
from steps.cli.options import (
    confirm,
    json_option,
    open_workspace,
    print_json,
    selection_options,
    yes_option,
)
from steps.editorial.objections import with_objections
from steps.publishing import approval, release
from steps.publishing.results import ReleaseReport, ReleaseResult
from steps.settings.publish import STAGING, live_name
from steps.workspace.releases.built_article import BuiltArticle

dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Say what would happen; send nothing."
)


@click.command()
@selection_options
@click.option("--by", default=getpass.getuser, help="Who approves. Default: your login name.")
@click.option("--renew", is_flag=True, help="Only approvals that a site-wide setting has voided.")
@yes_option
@json_option
def approve(selection: Selection, by: str, renew: bool, yes: bool, as_json: bool) -> None:
    """Approve an article's exact text, metadata and cover for publishing, and pin it."""
    workspace = open_workspace()
    rows = selection.rows_or_none(workspace)

    def ask(number: int) -> None:
        if number and not selection.slugs:
            confirm(f"Approve {count(number, 'article')} as {by}?", yes)

    if renew:
        outcomes = approval.renew(workspace, rows, by, ask)
    else:
        ask(len(rows))
        outcomes = approval.approve_all(workspace, rows, by)
    if not outcomes:
        _say("Nothing to approve.", as_json)
    report: list[dict[str, object]] = []
    for slug, outcome in outcomes.items():
        if isinstance(outcome, str):
            report.append({"slug": slug, "approval": None, "message": outcome})
            line = f"{slug}: not approved. {outcome}"
        else:
            cache = open_cache(workspace)
            warnings = with_objections(cache, slug, BuiltArticle(cache.records, slug).warnings)
            report.append(
                {"slug": slug, "approval": outcome._asdict(), "message": "\n".join(warnings)}
            )
            override = ", as an override: no model has reviewed this text" * outcome.override
            line = f"{slug}: approved by {outcome.by} and pinned{override}."
            line = "\n  ".join([line, *warnings])
        _say(line, as_json)
    if as_json:
        print_json({"articles": report})
    sys.exit(int(any(isinstance(outcome, str) for outcome in outcomes.values())))


@click.command()
@selection_options
@yes_option
@json_option
def unapprove(selection: Selection, yes: bool, as_json: bool) -> None:
    """Withdraw an approval, so that the article cannot go live until it is approved again."""
    workspace = open_workspace()
    rows = selection.rows_or_none(workspace)
    if rows and not selection.slugs:
        confirm(f"Withdraw the approval of {count(len(rows), 'article')}?", yes)
    outcomes = approval.unapprove(workspace, rows)
    for slug, message in outcomes.items():
        _say(f"{slug}: {message}", as_json)
    if as_json:
        print_json({"articles": [{"slug": s, "message": text} for s, text in outcomes.items()]})


@click.command()
@selection_options
@click.option("--to", "env", default=STAGING, show_default=True, help="The environment.")
@click.option("--per-day", type=click.IntRange(min=1), help="Schedule this many a day.")
@click.option("--start", type=click.DateTime(["%Y-%m-%d"]), help="The schedule's first day.")
@click.option("--force", is_flag=True, help="Overwrite edits on the site; allow near-duplicates.")
@dry_run_option
@yes_option
@json_option
def publish(
    selection: Selection,
    env: str,
    per_day: int | None,
    start: datetime | None,
    force: bool,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Send articles to staging, or approved ones to a live site. Nothing is bought."""
    workspace = open_workspace()
    report = release.publish(
        workspace,
        selection,
        env,
        force=force,
        dry_run=dry_run,
        per_day=per_day,
        start=start and start.date(),
        confirm=partial(_ask, "Publish {} to {}?", env, yes),
    )
    print_report(report, env, dry_run, as_json)
    if (
        report.arrivals
        and not (dry_run or as_json)
        and env == live_name(workspace.settings.publish)
    ):
        click.echo(f"To link to them, run `doit`, then `pseo publish --status behind --to {env}`.")
        if report.could_link:
            new = [result.slug for result in report.results if result.action == "created"]
            click.echo(f"`pseo links suggest{f' {new[0]}' * (len(new) == 1)}` lists the links.")
    sys.exit(int(not report.ok))


@click.command()
@selection_options
@click.option("--from", "--to", "env", required=True, help="The environment.")
@click.option("--force", is_flag=True, help="Also if it was edited on the site.")
@dry_run_option
@yes_option
@json_option
def unpublish(
    selection: Selection, env: str, force: bool, dry_run: bool, yes: bool, as_json: bool
) -> None:
    """Take articles down, with the links to them. A post becomes a draft; a file is removed."""
    workspace = open_workspace()
    report = release.unpublish(
        workspace,
        selection,
        env,
        force=force,
        dry_run=dry_run,
        confirm=partial(_ask, "Take {} down from {}?", env, yes),
    )
    print_report(report, env, dry_run, as_json)
    sys.exit(int(not report.ok))


def _say(text: str, to_stderr: bool) -> None:
    click.echo(printable(text), err=to_stderr)


def _ask(question: str, env: str, yes: bool, results: list[ReleaseResult]) -> None:
    if env == STAGING or yes:
        return
    for result in results:
        if result.notes or not result.ok:
            _say(describe_result(result, expected=True), to_stderr=True)
    slugs = [result.slug for result in results if result.ok]
    confirm(question.format(f"{count(len(slugs), 'article')} ({some(slugs)})", env), yes)


def describe_result(result: ReleaseResult, expected: bool) -> str:
    action = result.action
    words = f"would be {action}" if expected and result.ok else action
    day = f"for {result.at[:16].replace('T', ' ')} UTC" if result.state == "scheduled" else ""
    head = " ".join(filter(None, [f"{result.slug}: {words}", day, result.url * result.ok]))
    return "\n  ".join(filter(None, [head, result.message, *result.notes]))


def print_report(report: ReleaseReport, env: str, dry_run: bool, as_json: bool) -> None:
    if as_json:
        articles = list(map(vars, report.results))
        others = {
            "problems": report.problems,
            "notices": report.notices,
            "could_link": report.could_link,
        }
        print_json({"environment": env, "dry_run": dry_run, "articles": articles, **others})
        return
    for line in (*(describe_result(result, dry_run) for result in report.results), *report.notices):
        _say(line, to_stderr=False)
    for problem in report.problems:
        _say(f"The site is not up to date: {problem}", to_stderr=True)
    click.echo(f"{env}{' (a dry run, so nothing was sent), if run' * dry_run}: {report.totals}.")
