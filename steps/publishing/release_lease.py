"""One release at a time, in a workspace and across a team."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from steps.base.errors import LeasedElsewhere
from steps.build.free_rebuild import exclusively
from steps.engine.cache import Cache
from steps.engine.spending.leases import RELEASES
from steps.sync import shared_store
from steps.workspace import Workspace


@contextmanager
def releasing(workspace: Workspace, dry_run: bool = False, wait: bool = True) -> Iterator[Cache]:
    """The lease is for all environments, since two of them may share one site and its posts."""
    with exclusively(workspace) as cache, ExitStack() as held:
        shared, announced = shared_store(workspace), False
        while shared and not dry_run:
            try:
                held.enter_context(shared.holding(RELEASES))
                break
            except LeasedElsewhere:
                if not wait:
                    raise
                if not announced and (machine := shared.holder_of(RELEASES)):
                    announced = True
                    shared.say(f"{machine} is making a release. Waiting for it.")
                time.sleep(shared.poll_seconds)
                shared.sync_and_learn_the_time()
        yield cache
