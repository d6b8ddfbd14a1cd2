"""Every error a user can meet. The class decides what a build does next."""

from collections.abc import Iterable
from difflib import get_close_matches

from steps.base.remedies import Remedy


class PseoError(Exception):
    """Shown without a traceback, so its text names the cause and the fix."""


class InputError(PseoError):
    """A file, setting or argument is wrong."""


class Postponed(PseoError):
    """The work cannot go on now. It stays `pending` for the next build."""


class WaitingForBatch(Postponed):
    """A call is in a batch, and its reply will come later."""

    def __init__(self) -> None:
        super().__init__(f"Waiting for a batch. {Remedy.COLLECT_BATCH}")


class TooSlow(Postponed):
    """A request has timed out too often to be paid for again."""


class DamagedStore(Postponed):
    def __init__(self, blob: str) -> None:
        super().__init__(
            "A file in the store in .pseo/ is damaged. A build makes it again if that is free. "
            f"Otherwise the article can be bought again. {Remedy.RETRY} Or the store can be "
            f"replaced. {Remedy.RESTORE_STORE} {Remedy.CHECK_STORE}"
        )
        self.blob = blob


class ServiceUnavailable(Postponed):
    """A whole service is unusable (bad key, no credit), so the run stops calling it."""


class RemoteError(Postponed):
    """The remote store cannot be used as it is. What is in the local one is kept."""


class RemoteUnreachable(RemoteError):
    """It may well answer later."""


class LeasedElsewhere(Postponed):
    """Another machine is at work on the same article, or on a release."""


class TemporaryError(PseoError):
    """The same request may well succeed in a moment."""

    def __init__(
        self,
        message: str,
        *,
        retry_after: float | None = None,
        throttled: bool = False,
        maybe_billed: bool = False,
    ) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.throttled = throttled
        self.maybe_billed = maybe_billed


class RejectedReply(PseoError):
    """A reply arrived, and was paid for, but cannot be used. Another may be bought."""


class ContentFailure(PseoError):
    """Trying again would not help. It stays `failed` until an input changes."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing when no known word is near."""
    near = get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean `{near[0]}`?" if near else ""
