"""Submits queued calls as batches, and brings their replies into the ledger."""

import time
import uuid
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace

from steps.base.errors import TemporaryError
from steps.engine.spending.batch_queue import Queued
from steps.engine.spending.purchases import HTTP_TRIES, Purchases
from steps.services.openai_batches import ENDED, Batch, BatchAnswer, Batches
from steps.services.text import TextModel
from steps.settings.text import Model
from steps.workspace import Workspace

NOTE = "batch"
ROOM_NOTE = "batch room"  # How many lines may be out at once, for an account that met its limit.
MOST_LINES = 2000  # Keeps the file of replies well under the size that one response may have.
CLOCK_SKEW = 24 * 3600


@dataclass
class Submission:
    """Saved before anything is sent, so that a crash leaves a trace to look for."""

    account: str  # The model's settings, as JSON. They name the key's variable, not the key.
    entries: dict[str, tuple[str, str]]  # By the id of each line: the name of its ledger entry.
    at: float
    batch_id: str | None = None
    version: int = 2
    lines_out: int = 0  # For its account, counting its own, when it was sent.


@dataclass
class Collected:
    answered: int = 0
    errors: list[str] = field(default_factory=list)
    waiting: int = 0
    halved: bool = False  # A batch was too large for the account, and the next will be smaller.


class Submissions:
    """Use with the workspace lock held."""

    def __init__(self, workspace: Workspace, purchases: Purchases) -> None:
        self._workspace = workspace
        self._store = workspace.store
        self._ledger = purchases.ledger
        self._purchases = purchases

    def submit(self, queue: Iterable[Queued]) -> int:
        """How many were sent. Those that the account has no room for wait for a later wave."""
        by_account: defaultdict[str, list[Queued]] = defaultdict(list)
        for queued in queue:
            by_account[queued.line.account].append(queued)
        sent = 0
        for account, calls in by_account.items():
            if room := self._store.note(ROOM_NOTE, account):
                del calls[max(0, room - self._lines_out(account)) :]
            for start in range(0, len(calls), MOST_LINES):
                self._submit(account, calls[start : start + MOST_LINES])
            sent += len(calls)
        return sent

    def _lines_out(self, account: str) -> int:
        out = self._store.notes(NOTE).values()
        return sum(len(saved["entries"]) for saved in out if saved["account"] == account)

    def _submit(self, account: str, calls: list[Queued]) -> None:
        mark, (_, api), bodies = uuid.uuid4().hex, self._connect(account), {}
        with self._store.transaction(durable=True):
            for request, payer, call, line in calls:
                priced = replace(call, worst_micro_usd=line.worst_micro_usd)
                bodies[str(self._ledger.open(request, payer, priced, "batched"))] = line.body
            entries = {line_id: self._ledger.name_of(int(line_id)) for line_id in bodies}
            submission = Submission(account, entries, time.time())
            submission.lines_out = self._lines_out(account) + len(bodies)
            self._store.save_note(NOTE, mark, asdict(submission))
        self._purchases.leases.confirm(calls[0].payer.slug)  # Leases are kept or lost together.
        for attempt in self._purchases.retrying(HTTP_TRIES, TemporaryError):
            with attempt:
                again = attempt.retry_state.attempt_number > 1
                found = api.find(mark, submission.at - CLOCK_SKEW) if again else None
                submission.batch_id = (found or api.create(mark, bodies)).id
        self._store.save_note(NOTE, mark, asdict(submission))

    def collect(self) -> Collected:
        collected = Collected()
        for mark, saved in self._store.notes(NOTE).items():
            retrying = self._purchases.retrying(HTTP_TRIES, TemporaryError)
            retrying(self._collect, mark, Submission(**saved), collected)
        return collected

    def _collect(self, mark: str, submission: Submission, collected: Collected) -> None:
        model, api = self._connect(submission.account)
        if not submission.batch_id:
            _, slug = self._ledger.named(*next(iter(submission.entries.values())))
            if self._purchases.leases.holder_of(slug):  # It is being submitted just now.
                collected.waiting += len(submission.entries)
                return
            if not (found := api.find(mark, submission.at - CLOCK_SKEW)):
                self._settle(mark, submission, model, {}, "it was never submitted", collected)
                return
            submission.batch_id = found.id
            self._store.save_note(NOTE, mark, asdict(submission))
        batch = api.get(submission.batch_id)
        if batch.status not in ENDED:
            collected.waiting += len(submission.entries)
            return
        self._adjust_room(submission, batch, collected)
        missing = "; ".join([f"the batch {batch.status}", *batch.reasons("message")[:1]])
        self._settle(mark, submission, model, dict(api.answers(batch)), missing, collected)

    def _adjust_room(self, submission: Submission, batch: Batch, collected: Collected) -> None:
        """The limit is in tokens and shared with the account's other users, so it is felt for."""
        room = self._store.note(ROOM_NOTE, submission.account)
        out = submission.lines_out or len(submission.entries)
        if "token_limit_exceeded" in batch.reasons("code"):
            collected.halved |= out > 1
            self._store.save_note(ROOM_NOTE, submission.account, min(room or out, out // 2 or 1))
        elif room and out >= room and batch.status == "completed":
            self._store.save_note(ROOM_NOTE, submission.account, room + (room // 4 or 1))

    def _settle(
        self,
        mark: str,
        submission: Submission,
        model: TextModel,
        answers: dict[str, BatchAnswer],
        missing: str,
        collected: Collected,
    ) -> None:
        """A line without a reply was not billed, and the next wave asks for it again."""
        with self._store.transaction(durable=True):
            for line_id, name in submission.entries.items():
                entry, _ = self._ledger.named(*name)
                body, request_id, error = answers.get(line_id, BatchAnswer(None, error=missing))
                if body:
                    self._ledger.settle(entry, model.billed(body, "batch", request_id))
                    collected.answered += 1
                else:
                    self._ledger.fail(entry, error, maybe_billed=False)
                    collected.errors.append(error)
            self._store.delete_note(NOTE, mark)

    def _connect(self, account: str) -> tuple[TextModel, Batches]:
        model = TextModel(Model.model_validate_json(account), self._workspace.root)
        return model, Batches(model.address, model.key())
