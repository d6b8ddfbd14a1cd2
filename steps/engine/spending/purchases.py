"""The only way to an outside service: stored replies first, then budget, limits and retries."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

from steps.base.calls import Call, Service, T
from steps.base.errors import Postponed, PseoError, TemporaryError, TooSlow
from steps.base.files import fingerprint
from steps.base.remedies import Remedy
from steps.engine.spending.batch_queue import BatchQueue
from steps.engine.spending.budget import Budget
from steps.engine.spending.fallback import Outages
from steps.engine.spending.leases import Leases
from steps.engine.spending.rate_limits import REQUESTS_IN_AN_OUTAGE, RateLimiter
from steps.engine.spending.retries import Retries
from steps.engine.spending.timeouts import Timeouts
from steps.engine.store import Store
from steps.engine.store.ledger import Ledger, Payer
from steps.engine.store.spool import room_for_reply

HTTP_TRIES = 3
STOPPED = f"The build was stopped. {Remedy.BUILD}"


def request_key(call: Call[Any], payer: Payer) -> str:
    return fingerprint([call.service.name, call.model, call.identity, payer.take])


class Purchases:
    def __init__(
        self,
        store: Store,
        budget: Budget,
        retry_seconds: float,
        before_spending: Callable[[], None] = lambda: None,
        leases: Leases | None = None,
    ) -> None:
        self.leases = leases or Leases()
        self.store = store
        self.ledger = Ledger(store)
        self.budget = budget
        self.deferred = BatchQueue(self.ledger, budget)
        self.stopping = threading.Event()
        self.outages = Outages(self.stopping.is_set)
        self.retrying = Retries(retry_seconds, self.stopping.wait)
        self._timeouts = Timeouts(store)
        self._too_slow: Counter[Service] = Counter()
        self._before_spending = cache(before_spending)
        self._lock = threading.Lock()
        self._limiters: dict[Service, RateLimiter] = {}
        self._requests: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    def stop(self) -> None:
        """Start nothing new. Calls in flight are still saved."""
        self.stopping.set()
        self.budget.close(STOPPED)
        with self._lock:
            for limiter in self._limiters.values():
                limiter.close(STOPPED)

    def raise_if_stopping(self) -> None:
        if self.stopping.is_set():
            raise Postponed(STOPPED)

    def buy(
        self, call: Call[T], payer: Payer, on_wait: Callable[[float], None] = lambda seconds: None
    ) -> T:
        request = request_key(call, payer)
        with self._alone(request), ExitStack() as held:
            if (body := self.ledger.usable_reply(request)) is None:
                held.enter_context(self.leases.holding(payer.slug))
                body = self.ledger.usable_reply(request)  # Another machine may have bought it.
            if body is not None:
                return self._parse(request, call, body)
            self._before_spending()
            self.deferred.postpone_if_batched(request, call, payer)
            self._timeouts.raise_if_too_many(payer.slug, request, call)
            with self._lock:
                limiter = self._limiters.setdefault(call.service, RateLimiter(call.service))
            retrying = self.retrying(HTTP_TRIES, TemporaryError)
            answer: T = retrying(self._try, request, call, payer, limiter, on_wait)
            return answer

    def reject(self, request: str, reason: str) -> None:
        self.ledger.reject(request, reason)

    def keep(self, identity: object, take: int, produce: Callable[[], bytes]) -> bytes:
        request = fingerprint([identity, take])
        with self._alone(request):
            if (data := self.store.kept(request)) is None:
                self.raise_if_stopping()
                self.store.keep(request, data := produce())
            return data

    @contextmanager
    def _alone(self, request: str) -> Iterator[None]:
        """Two articles that want the same thing at the same moment get it once."""
        with self._lock:
            lock = self._requests.setdefault(request, threading.Lock())
        with lock:
            yield

    def _try(
        self,
        request: str,
        call: Call[T],
        payer: Payer,
        limiter: RateLimiter,
        on_wait: Callable[[float], None],
    ) -> T:
        self.raise_if_stopping()
        with limiter.watching(request, on_refusal=lambda: self.outages.refusing.add(call.service)):
            body = self._send(request, call, payer, limiter, on_wait)
            self._too_slow[call.service] = 0
            self.leases.share(payer.slug)
            return self._parse(request, call, body)

    def _send(
        self,
        request: str,
        call: Call[T],
        payer: Payer,
        limiter: RateLimiter,
        on_wait: Callable[[float], None],
    ) -> bytes:
        queued = time.monotonic()
        with ExitStack() as held:
            worst = call.worst_micro_usd, call.worst_units
            charge = held.enter_context(self.budget.reserve(payer, *worst))
            entry = None
            try:
                with limiter.slot():
                    on_wait((sent := time.monotonic()) - queued)
                    room = held.enter_context(room_for_reply(self.store, call.reply_bytes))
                    entry = self.ledger.open(request, payer, call)
                    self.leases.confirm(payer.slug)
                    reply = call.send()
            except PseoError as error:
                maybe_billed = isinstance(error, TemporaryError) and error.maybe_billed
                if not maybe_billed:
                    charge.micro_usd = charge.units = 0
                if entry:
                    self.ledger.fail(entry, str(error), maybe_billed)
                if entry and maybe_billed:
                    self._timeouts.count(payer.slug, request, call, time.monotonic() - sent)
                    self._stop_if_too_slow(request, call, payer, limiter)
                raise
            charge.units = reply.units
            if reply.micro_usd is not None:
                charge.micro_usd = reply.micro_usd
            return self.ledger.settle_or_spool(entry, request, reply, room)

    def _stop_if_too_slow(
        self, request: str, call: Call[T], payer: Payer, limiter: RateLimiter
    ) -> None:
        try:
            self._timeouts.raise_if_too_many(payer.slug, request, call)
        except TooSlow as error:
            self._too_slow[call.service] += 1
            if self._too_slow[call.service] >= REQUESTS_IN_AN_OUTAGE:
                limiter.close(str(error))
            raise

    def _parse(self, request: str, call: Call[T], body: bytes) -> T:
        try:
            return call.parse(body)
        except PseoError as error:
            self.ledger.reject(request, str(error))
            raise
