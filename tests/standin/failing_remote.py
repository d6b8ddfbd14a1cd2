"""A remote that drops out in the middle of a command, or whose clock differs from the clone's.

Commands import this before they start.
"""

import os

from steps.base.errors import RemoteUnreachable
from steps.engine.remote.objects import Objects

# "3 lost": the command's third entry never arrives. "3 unanswered": it does, but nobody says so.
LOSE_WRITES = "TEST_LOSE_WRITES"
CLOCK_AHEAD = "TEST_CLOCK_AHEAD"  # By so many seconds, of the remote's.
_create, _listing, _entries = Objects.create, Objects.listing, []


def _failing(self, name, data):
    if not (name.startswith("log/") and (fault := os.getenv(LOSE_WRITES))):
        return _create(self, name, data)
    _entries.append(name)
    number, how = fault.split()
    if len(_entries) < int(number):
        return _create(self, name, data)
    if how == "unanswered" and len(_entries) == int(number):
        _create(self, name, data)
    raise RemoteUnreachable("The remote has dropped out.")


def _skewed(self, *arguments):
    ahead, found = int(os.getenv(CLOCK_AHEAD, "0")), _listing(self, *arguments)
    return {name: facts._replace(time=facts.time - ahead) for name, facts in found.items()}


Objects.create, Objects.listing = _failing, _skewed
