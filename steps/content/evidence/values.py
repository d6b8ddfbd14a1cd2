"""Whether a figure in an article says what a figure in a source says."""

from fractions import Fraction

from steps.content.evidence.figures import EXACT_UNITS, Figure
from steps.content.evidence.units import same_unit

HEDGED_ROUNDING = Fraction(6, 100)  # "About 300" for 292.4.
PLAIN_ROUNDING = Fraction(5, 1000)  # "23%" for 23.04%.


def states(claimed: Figure, value: Fraction, stated: Figure) -> bool:
    """Whether `stated` gives this one of the claim's values, exactly or fairly rounded."""
    if claimed.unit == "date":
        pairs = zip(claimed.values, stated.values, strict=False)
        return stated.unit == "date" and all(part in (0, other) for part, other in pairs)
    if not same_unit(claimed.unit, stated.unit):
        return False
    if {claimed.hedge, stated.hedge} == {"over", "under"}:
        return False
    if claimed.period and stated.period and claimed.period != stated.period:
        return False
    return any(
        _rounds_to(claimed, value, other * stated.size / claimed.size) for other in stated.values
    )


def _rounds_to(claimed: Figure, value: Fraction, exact: Fraction) -> bool:
    if value == exact:
        return True
    if claimed.unit in EXACT_UNITS:
        return False
    error = abs(value - exact)
    if error > exact * (HEDGED_ROUNDING if claimed.hedge else PLAIN_ROUNDING):
        return False
    if claimed.hedge in ("over", "under"):
        return (exact > value) == (claimed.hedge == "over") and error < _precision(value)
    return error <= _precision(value) / 2 and (bool(claimed.hedge) or error < 1 or value > 10**6)


def _precision(value: Fraction) -> Fraction:
    """The place of the last digit that counts: 100 for 30,500, and a tenth for 4.9."""
    if value.denominator == 3:
        return Fraction(4)  # A third is said of 32% to 35%.
    step = Fraction(10**15)
    while value % step and step > Fraction(1, 10**6):
        step /= 10
    return step
