"""How many values a smooth distribution on whole numbers would put where none was seen.

The chance of seeing none is about e to the minus that number.
"""

import math


def expected_between(first: float, last: float, steps: int) -> float:
    """On the `steps` values between two with these counts, if the distribution has one peak."""
    return sum(
        first * (last / first) ** (step / (steps + 1)) for step in range(1, min(steps, 99) + 1)
    )


def expected_beyond(last: float, before: float, spread: float) -> float:
    """On the value after two with these counts, if they fall as a normal curve of this spread."""
    return last * min(1.0, last / max(before, 1)) * math.exp(-1 / max(spread, 1e-3) ** 2)
