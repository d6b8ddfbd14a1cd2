"""What a purchase or a release asks of the remote. With no remote, it asks nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

RELEASES = "(releases)"  # The name of a lease, which no slug can have.
OFFLINE = "PSEO_OFFLINE"  # If it is 1, spending goes on when the remote does not answer.


class Leases:
    @contextmanager
    def holding(self, name: str) -> Iterator[None]:
        """Keeps other machines away. On entry, the store has all that they did before."""
        yield

    def confirm(self, name: str) -> None:
        """Before what cannot be undone: others can see the intent, and the lease still holds."""

    def require_held(self, name: str) -> None:
        """As far as is known, with no request."""

    def share(self, name: str) -> None:
        """After it: send what is new, if the remote answers. Raises if the lease has been lost."""

    def holder_of(self, lease: str) -> str:
        """The other machine that had it when last heard of, or nothing."""
        return ""
