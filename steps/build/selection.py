"""Which articles a command is about."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from steps.base.errors import InputError, did_you_mean
from steps.base.messages import some
from steps.base.remedies import Remedy

if TYPE_CHECKING:
    from steps.workspace import Workspace
    from steps.workspace.row import Row

BUILD_STATUSES = ("pending", "running", "completed", "stale", "failed", "pinned", "unreviewed")
RELEASE_STATUSES = ("approved", "ready", "published", "behind", "withdrawn", "outdated", "conflict")
STATUSES = (*BUILD_STATUSES, *RELEASE_STATUSES)


class NoneInThatState(InputError):
    pass


@dataclass(frozen=True)
class Selection:
    slugs: tuple[str, ...] = ()
    pillar: str | None = None
    cluster: str | None = None
    status: str | None = None
    limit: int | None = None

    @property
    def is_everything(self) -> bool:
        return self == Selection()

    def rows(self, workspace: "Workspace") -> list["Row"]:
        """In the order given, else in the file's. Choosing nothing is an error."""
        rows = [workspace.row(slug) for slug in dict.fromkeys(self.slugs)]
        unchosen = [row for row in rows if row.state != "write"]
        if unchosen[1:]:
            named = some([f"`{row.slug}`" for row in unchosen])
            raise InputError(f"These are ideas or skipped in keywords.csv: {named}. {Remedy.PICK}")
        for row in unchosen:
            raise InputError(
                f"`{row.slug}` has the state `{row.state}` in keywords.csv. "
                + Remedy.PICK_ROW.format(slug=row.slug)
            )
        rows = rows or _rows_to_write(workspace)
        for column, wanted in (("pillar", self.pillar), ("cluster", self.cluster)):
            if wanted is not None:
                known = {getattr(row, column) for row in rows}
                rows = [row for row in rows if getattr(row, column).casefold() == wanted.casefold()]
                if not rows:
                    hint = did_you_mean(wanted, known)
                    raise InputError(f"No article is in the {column} `{wanted}`.{hint}")
        if self.status:
            from steps.build.status import statuses

            rows = [found.row for found in statuses(workspace, rows) if found.has(self.status)]
            if not rows:
                state = self.status.replace("conflict", "in conflict")
                raise NoneInThatState(f"No chosen article is {state}. {Remedy.SEE_ARTICLES}")
        return rows[: self.limit]

    def without_ideas(self, workspace: "Workspace") -> "Selection":
        """Without the named rows that are ideas or skipped, unless that leaves none."""
        written = tuple(slug for slug in self.slugs if workspace.row(slug).state == "write")
        return replace(self, slugs=written or self.slugs)

    def rows_or_none(self, workspace: "Workspace") -> list["Row"]:
        """For a release, which a timer may start when no article is in the state asked for."""
        try:
            return self.rows(workspace)
        except NoneInThatState:
            return []


def _rows_to_write(workspace: "Workspace") -> list["Row"]:
    if not workspace.rows:
        raise InputError(f"keywords.csv has no keywords. {Remedy.ADD_KEYWORD}")
    rows = [row for row in workspace.rows if row.state == "write"]
    if not rows:
        raise InputError(f"Every row in keywords.csv is an idea or skipped. {Remedy.PICK}")
    return rows
