"""Whether a figure in an article has the value of a figure in a source."""

import math
from fractions import Fraction

from steps.content.evidence.figures import EXACT_UNITS, Figure
from steps.content.evidence.units import same_unit

HEDGED_ROUNDING = Fraction(6, 100)  # "About 300" for 292.4.
FRACTION_POINTS = Fraction(3)  # "Two-thirds" for 64%.
PLAIN_ROUNDING = Fraction(5, 1000)  # "23%" for 23.04%.


def agrees(claimed: Figure, stated: Figure) -> bool:
    """Whether `stated` gives all of the claim's values, in the same unit and sense."""
    if claimed.unit == "date":
        pairs = zip(claimed.values, stated.values, strict=False)
        return stated.unit == "date" and all(part in (0, other) for part, other in pairs)
    return same_unit(claimed.unit, stated.unit) and all(
        _is_near(value, claimed, stated) and _states(claimed, value, stated)
        for value in claimed.values
    )


def has_value(claimed: Figure, value: Fraction, stated: Figure) -> bool:
    """Whether `stated` has one of the claim's values, whatever its hedge and its period."""
    if not (claimed.unit and stated.unit):  # A table or row data may leave the unit unsaid.
        return value in stated.values
    return (
        same_unit(claimed.unit, stated.unit)
        and _is_near(value, claimed, stated)
        and any(rounds_to(claimed, value, v * stated.size / claimed.size) for v in stated.values)
    )


def _is_near(value: Fraction, claimed: Figure, stated: Figure) -> bool:
    """A quick test in floating point, which spares nearly all the exact ones."""
    amount, size = _float(value) * _float(claimed.size), _float(stated.size)
    return any(math.isclose(amount, _float(other) * size, rel_tol=0.1) for other in stated.values)


def _float(value: int | Fraction) -> float:
    numerator, denominator = value.as_integer_ratio()  # Quicker than `float`.
    return numerator / denominator


def _states(claimed: Figure, value: Fraction, stated: Figure) -> bool:
    """Whether `stated` gives this one of the claim's values, exactly or fairly rounded."""
    if {claimed.hedge, stated.hedge} == {"over", "under"}:
        return False
    if len(claimed.values) < len(stated.values) and claimed.hedge == "about":
        return False  # One end of a range is no typical value.
    if claimed.period and stated.period and claimed.period != stated.period:
        return False
    return any(
        rounds_to(claimed, value, other * stated.size / claimed.size) for other in stated.values
    )


def rounds_to(claimed: Figure, value: Fraction, exact: Fraction) -> bool:
    if value == exact:
        return True
    if claimed.unit in EXACT_UNITS:
        return False
    error = abs(value - exact)
    if claimed.fraction:
        leaning = claimed.hedge not in ("over", "under") or (exact > value) == (
            claimed.hedge == "over"
        )
        return leaning and error <= min(FRACTION_POINTS, exact / 10)
    if error > exact * (HEDGED_ROUNDING if claimed.hedge else PLAIN_ROUNDING):
        return False
    if claimed.hedge in ("over", "under"):
        return (exact > value) == (claimed.hedge == "over") and error < precision(value)
    return error <= precision(value) / 2 and (bool(claimed.hedge) or error < 1 or value > 10**6)


def precision(value: Fraction) -> Fraction:
    """The place of the last digit that counts: 100 for 30,500, and a tenth for 4.9."""
    step = Fraction(10**15)
    while value % step and step > Fraction(1, 10**6):
        step /= 10
    return step
