"""All that a running stage can see and do."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from steps.base.calls import Call, T
from steps.base.errors import TemporaryError
from steps.base.files import decode
from steps.base.lazy import cached_property
from steps.engine.assess import Assessment
from steps.engine.details import D
from steps.engine.spending.purchases import Purchases, request_key
from steps.engine.stage import Outcome, covers
from steps.engine.store.ledger import Payer, total
from steps.engine.store.records import Records, StageResult


class Run:
    """Files come from the store, so a stage reads exactly the bytes that its key was made from."""

    def __init__(
        self,
        records: Records,
        purchases: Purchases,
        payer: Payer,
        assessment: Assessment,
        earlier: Mapping[str, StageResult],
        seconds: float,
        on_send: Callable[[], None] = lambda: None,
    ) -> None:
        self.slug = payer.slug
        self._fallbacks: set[tuple[str, str, str]] = set()  # Call, model asked, model used.
        self._records = records
        self._store = records.store
        self._purchases = purchases
        self._payer = payer
        self._assessment = assessment
        self._earlier = earlier
        self._deadline = time.monotonic() + seconds
        self._on_send = on_send
        self._requests: set[str] = set()
        declared = assessment.stage.reads + assessment.stage.consults
        self._files = {
            name: blob
            for result in earlier.values()
            for name, blob in result.files.items()
            if any(covers(target, name) for target in declared)
        }

    def read(self, name: str) -> bytes:
        return self._store.blob(self._files[name])

    def text(self, name: str) -> str:
        return decode(self.read(name), f"cache/{self.slug}/{name}")

    def folder(self, folder: str) -> dict[str, bytes]:
        return {
            name.removeprefix(folder): self.read(name)
            for name in self._files
            if name.startswith(folder)
        }

    def buy(self, call: Call[T], /) -> T:
        if time.monotonic() > self._deadline:
            raise TemporaryError("The stage ran past build.stage_seconds.")
        self._requests.add(request_key(call, self._payer))
        return self._purchases.buy(call, self._payer, self._sending)

    def buy_or_fall_back(self, call: Call[T], spare: Call[T]) -> tuple[T, Call[T]]:
        """`spare` is bought only in an outage. Also returns the call that gave the answer."""
        answer, used = self._purchases.outages.buy(call, spare, self.buy, self._is_stored)
        if used is spare:
            asked, answered = (f"{each.service.name}/{each.model}" for each in (call, spare))
            self._fallbacks.add((call.purpose, asked, answered))
        return answer, used

    def _is_stored(self, call: Call[Any]) -> bool:
        return self._purchases.ledger.usable_reply(request_key(call, self._payer)) is not None

    def _sending(self, queued_seconds: float) -> None:
        self._deadline += queued_seconds
        self._on_send()

    def reject(self, call: Call[Any], reason: str) -> None:
        """Never use the stored reply to this call again."""
        self._purchases.reject(request_key(call, self._payer), reason)

    def reject_all(self, reason: str) -> None:
        """For replies that are of no use together, so that another try does not replay them."""
        for request in self._requests:
            self._purchases.reject(request, reason)

    def keep(self, identity: object, produce: Callable[[], bytes]) -> bytes:
        return self._purchases.keep(identity, self._payer.take, produce)

    def pinned(self, name: str) -> bytes | None:
        blob = self._assessment.pins.get(name)
        return self._store.blob(blob) if blob else None

    @property
    def decision(self) -> bytes | None:
        return (
            self._store.blob(self._assessment.decision.digest)
            if self._assessment.decision
            else None
        )

    @property
    def is_ordered(self) -> bool:
        """Whether the decision is one that may spend."""
        return bool(self._assessment.decision and self._assessment.decision.kind == "order")

    @cached_property
    def _latest(self) -> StageResult:
        stage, key = self._payer.stage, self._assessment.record.key
        return self._records.result(self.slug, stage, key) or StageResult({}, {})

    def previous(self, model: type[D]) -> D | None:
        """The details of the stage's latest result."""
        return model.of(self._latest)

    @property
    def changed(self) -> tuple[str, ...]:
        """The ids of the inputs that differ from those of the latest result."""
        return self._assessment.changed

    def previous_files(self) -> dict[str, bytes]:
        """As the stage made them, without a person's notes."""
        return self.files_of(self._latest)

    def files_of(self, result: StageResult) -> dict[str, bytes]:
        files = result.files | result.before_notes
        return {name: self.blob(blob) for name, blob in files.items()}

    def blob(self, name: str) -> bytes:
        return self._store.blob(name)

    @property
    def pins(self) -> Mapping[str, str]:
        return self._assessment.pins

    def past_results(self) -> Iterator[StageResult]:
        """Those that have files: the latest, and then all of them, newest first."""
        yield from [self._latest] * bool(self._latest.files)
        yield from (r for r in self._records.results(self.slug, self._payer.stage) if r.files)

    def differences(self, result: StageResult) -> list[str]:
        """The ids of the inputs that differ from those of a result."""
        return self._assessment.differences(result.inputs)

    @cached_property
    def _origin(self) -> StageResult | None:
        pins = self._assessment.pins.items()
        results = self._records.results(self.slug, self._payer.stage) if pins else ()
        return next((result for result in results if pins <= result.files.items()), None)

    def origin(self, model: type[D]) -> D | None:
        """The details of the last result that held exactly the pinned files, if any did."""
        return model.of(self._origin)

    def past_details(self, model: type[D]) -> list[D]:
        """Of every result that the stage has reached for this article, newest first."""
        results = self._records.results(self.slug, model.stage)
        return [details for result in results if (details := model.of(result))]

    def details(self, model: type[D]) -> D:
        """Of an earlier stage."""
        return model.model_validate(self._earlier[model.stage].details)

    @property
    def article_cost(self) -> int | None:
        return total(*(result.micro_usd for result in self._earlier.values()))

    def result_of(self, outcome: Outcome, limits: str = "") -> StageResult:
        """Saves the outcome's files, and notes the calls that a fallback model answered."""
        if outcome.continues and not outcome.files:
            return replace(outcome.continues, inputs=self._assessment.inputs, limits=limits)
        details = outcome.details.model_dump(mode="json") if outcome.details else {}
        risks = list(outcome.risks)
        for call, down, used in sorted(self._fallbacks):
            noted = {"call": call, "model": used, "in_place_of": down}
            details.setdefault("fallback", []).append(noted)
            risks.append(f"{down} was down, so {used} answered the {call} call.")
        files, before = self._records.save_files(outcome.files), outcome.continues
        if not before and (self._assessment.pins or self._assessment.decision):
            before = self._origin or self._latest
        # Of the replies behind this result, whenever they were bought.
        counted = before.requests if before else []
        ledger, requests = self._purchases.ledger, sorted(self._requests.difference(counted))
        cost = total(*map(ledger.cost_of_replies, requests), before.micro_usd if before else 0)
        own = sum(map(ledger.seconds_of_replies, requests))
        unknown = before and before.seconds is None and before.files
        seconds = None if unknown else own + ((before and before.seconds) or 0)
        inputs = self._assessment.inputs
        return StageResult(
            inputs, files, details, risks, outcome.failure, limits, cost,
            seconds=seconds, requests=[*counted, *requests],
        )  # fmt: skip
