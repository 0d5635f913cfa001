"""Numbers as people read them, alike in the window and in reports."""

import math

import numpy as np


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number(value: float, digits: int = 4) -> str:
    """With about this many significant digits, at most three decimals, and nothing for NaN."""
    if not math.isfinite(value):
        return "" if math.isnan(value) else str(value)
    if value and not 1e-3 <= abs(value) < 1e7:
        return f"{value:.2g}"
    whole_digits = len(str(int(abs(value)))) if abs(value) >= 1 else 0
    return f"{value:.{min(max(digits - whole_digits, 0), 3)}f}"


def cell_text(column: str, value: object) -> str:
    if column == "near_native" or isinstance(value, bool | np.bool_):
        return "yes" if value == 1 else "no" if value == 0 else ""
    return number(float(value)) if isinstance(value, float | np.floating) else str(value)
