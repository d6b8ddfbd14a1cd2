"""Every article's recorded status, kept between the dashboard's requests."""

import threading

from steps.build import locking
from steps.build.status import RecordedStatus, recorded_statuses
from steps.engine.store.status_marks import status_marks
from steps.workspace import Workspace
from steps.workspace.row import Row


class RememberedStatuses:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._known: dict[str, RecordedStatus] = {}
        self._marks: dict[str, int] = {}
        self._building = False

    def current(self, workspace: Workspace) -> list[RecordedStatus]:
        """Of every row. Only those that any process has changed since are looked at again.

        A copy stays "scheduled" here after its time has come. Either way it counts as public.
        """
        with self._lock:
            # These come first, so that a change meanwhile is seen next time.
            marks, building = status_marks(workspace.store), locking.is_building(workspace)

            def holds(row: Row) -> bool:
                known = self._known.get(slug := row.slug)
                return (
                    known is not None
                    and marks.get(slug) == self._marks.get(slug)
                    and (known.row is row or known.row == row)
                    and known.approving == (slug in workspace.approving)
                    and (known.status == "completed" or building == self._building)
                )

            if changed := [row for row in workspace.rows if not holds(row)]:
                self._known |= {s.row.slug: s for s in recorded_statuses(workspace, changed)}
            self._known = {row.slug: self._known[row.slug] for row in workspace.rows}
            self._marks, self._building = marks, building
            return list(self._known.values())
