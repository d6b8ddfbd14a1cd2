"""Tells the articles that a change to the link bank cannot reach, without linking them again."""

from steps.base.errors import InputError
from steps.base.files import fingerprint
from steps.base.inputs import BANK
from steps.engine.store.records import Records, StageResult
from steps.engine.store.targets import Stamp, carry_over
from steps.graph import INTERNAL_LINKED
from steps.workspace import Workspace
from steps.workspace.row import Row

STAGE = INTERNAL_LINKED.name


class BankChanges:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._records = Records(workspace.store)
        self._input = {BANK: fingerprint(workspace.bank_digest)}
        self._is_readable = True
        self._keys: dict[str, str] = {}  # By slug, of the articles that were left alone.
        self.to_link: dict[str, Stamp] = {}  # By slug, where the stage is known to have to run.

    def options(self, row: Row) -> str:
        """For the stamp of an article that is up to date."""
        return self._options(row, self._records.latest(row.slug, STAGE))

    def _options(self, row: Row, result: StageResult | None) -> str:
        from steps.stages.internal_linked import options_digest  # Slow to import.

        if not (result and BANK in result.inputs and self._is_readable):
            return ""
        try:
            return options_digest(self._workspace, row, result)
        except InputError:  # The stage will say what is wrong with the bank.
            self._is_readable = False
            return ""

    def leave_alone(self, row: Row, stamp: Stamp) -> bool:
        """Whether the links stay as they are, for an article whose stamp holds but for the bank."""
        if row.adopted:
            return True
        if not (result := self._records.latest(row.slug, STAGE)):
            return False
        key = fingerprint(result.inputs | self._input)
        # If the bank is as it once was, the article goes back to the links that it had then.
        once = self._records.result(row.slug, STAGE, key)
        if once and (once.files, once.details) != (result.files, result.details):
            return False
        if once or (stamp.links and stamp.links == self._options(row, result)):
            self._keys[row.slug] = key
            return True
        self.to_link[row.slug] = stamp
        return False

    def record(self) -> None:
        """Saves what `leave_alone` has found. Needs the workspace lock."""
        if self._keys:
            with self._records.store.transaction():
                for slug, key in self._keys.items():
                    carry_over(self._records.store, slug, STAGE, key, self._workspace.bank_digest)
