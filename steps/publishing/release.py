"""Publishing and unpublishing: check everything, ask once, then send article by article."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date

from steps.base.error_messages import EXPECTED
from steps.base.errors import InputError
from steps.base.messages import count, some
from steps.build.selection import Selection
from steps.publishing.checks import refuse_unseen
from steps.publishing.release_lease import releasing
from steps.publishing.results import ReleaseReport, ReleaseResult
from steps.publishing.sender import Sender
from steps.settings.publish import STAGING, live_name
from steps.workspace import Workspace
from steps.workspace.releases.journal import journalled
from steps.workspace.releases.orphans import describe_orphans
from steps.workspace.releases.posts import withdrawn_from
from steps.workspace.row import Row

Confirm = Callable[[list[ReleaseResult]], object]  # Raises to call the release off.


def publish(
    workspace: Workspace,
    selection: Selection,
    env: str,
    *,
    force: bool = False,
    dry_run: bool = False,
    per_day: int | None = None,
    start: date | None = None,
    versions: Mapping[str, str] | None = None,
    confirm: Confirm = lambda results: None,
) -> ReleaseReport:
    """Raises only when nothing could be sent."""
    report = ReleaseReport(notices=describe_orphans(workspace.store, workspace.rows))
    with releasing(workspace, dry_run) as cache:
        rows = rows_to_release(workspace, selection, env, report.notices)
        sender = Sender(workspace, cache, env, force)
        times = sender.timetable(per_day, start)
        results = report.results = sender.check(rows, times)
        refuse_unseen(cache.records, results, versions or {})
        if dry_run or not any(result.ok for result in results):
            return report
        sender.check_site()
        confirm(results)
        with journalled(workspace.store, workspace.root):
            sender.each(results, sender.put)
            if sender.target.writes_files and env == live_name(workspace.settings.publish):
                sender.link_up(results)
            results += sender.restore_links()
            sender.finish(report)
    if env == live_name(workspace.settings.publish):
        _count_pages_that_could_link(workspace, report)
    return report


def _count_pages_that_could_link(workspace: Workspace, report: ReleaseReport) -> None:
    urls = [r.url for r in report.results if r.action == "created" and r.state == "published"]
    if not urls:
        return
    from steps.editorial.link_suggestions import pages_that_could_link

    with suppress(*EXPECTED):  # The release is made, whatever is wrong with the link bank.
        workspace.forget_bank()
        report.could_link, is_all = pages_that_could_link(workspace, urls)
        if report.could_link:
            pages = ("" if is_all else "At least ") + count(report.could_link, "older page")
            report.notices.append(f"{pages} could now link to {'them' if urls[1:] else 'it'}.")


def rows_to_release(
    workspace: Workspace, selection: Selection, env: str, notices: list[str]
) -> list[Row]:
    """A named idea is among them, to be refused by itself. One taken down must be named."""
    named = [workspace.row(slug) for slug in dict.fromkeys(selection.slugs)]
    ideas = [row for row in named if row.state != "write"]
    written = tuple(row.slug for row in named if row.state == "write")
    if ideas and not written:
        return ideas
    rows = replace(selection, slugs=written, limit=None).rows_or_none(workspace)
    if env != STAGING and not selection.slugs:
        withdrawn = withdrawn_from(workspace.store, env)
        if down := [row.slug for row in rows if row.slug in withdrawn]:
            notices.append(f"Still taken down: {some(down)}. Name a slug to publish it.")
        rows = [row for row in rows if row.slug not in withdrawn]
    return rows[: selection.limit] + ideas


def unpublish(
    workspace: Workspace,
    selection: Selection,
    env: str,
    *,
    force: bool = False,
    dry_run: bool = False,
    confirm: Confirm = lambda results: None,
) -> ReleaseReport:
    """Also takes the links to the articles out of the others that are there."""
    if selection.is_everything:
        raise InputError("Name the slugs, or choose articles with --status, --pillar or --cluster.")
    slugs = list(dict.fromkeys(selection.slugs))  # A row may have left keywords.csv.
    if selection != Selection(selection.slugs):
        slugs = [row.slug for row in selection.rows_or_none(workspace)]
    with releasing(workspace, dry_run) as cache:
        sender = Sender(workspace, cache, env, force)
        report = ReleaseReport([sender.check_withdrawal(slug) for slug in slugs])
        if dry_run:
            report.results += sender.foresee_relinking(report.results)
        if dry_run or not slugs:
            return report
        sender.check_site()
        if going := [result for result in report.results if result.action == "withdrawn"]:
            confirm(going)
        with journalled(workspace.store, workspace.root):
            sender.each(going, sender.withdraw)
            report.results += sender.remove_dead_links()
            sender.finish(report)
    return report
