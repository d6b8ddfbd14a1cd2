"""Money is counted in whole millionths of a dollar."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """What running a stage afresh is likely to cost."""

    low_micro_usd: int = 0
    high_micro_usd: int = 0
    units: int = 0
    known: bool = True  # False when a model has no price.

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate.total((self, other))

    @classmethod
    def total(cls, estimates: Iterable["Estimate"]) -> "Estimate":
        low = high = units = 0
        known = True
        for each in estimates:
            low, high = low + each.low_micro_usd, high + each.high_micro_usd
            units, known = units + each.units, known and each.known
        return cls(low, high, units, known)


def micro(usd: float) -> int:
    return round(usd * 1_000_000)


def dollars(micro_usd: int | None) -> str:
    if micro_usd is None:
        return "unknown"
    if 0 < micro_usd < 100:
        return "<$0.0001"
    places = 4 if 0 < micro_usd < 10_000 else 3 if 0 < micro_usd < 100_000 else 2
    return f"${micro_usd / 1_000_000:,.{places}f}"


def spending(settled_micro_usd: int, unknown_calls: int, reserved_micro_usd: int) -> str:
    """What was spent. Calls of unknown cost are named, never counted as free."""
    if not unknown_calls:
        return dollars(settled_micro_usd)
    unknown = f"unknown, at most {dollars(reserved_micro_usd)}" if reserved_micro_usd else "unknown"
    return f"{dollars(settled_micro_usd)} + {unknown}" if settled_micro_usd else unknown
