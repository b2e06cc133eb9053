"""Words for what any check's finding may have to add."""

from validity.record import Unit, amount, figure

UNWEIGHTED = "This check does not follow the data set's `weights`."


def looser_threshold(check: str, given: float, usual: float, unit: Unit) -> str:
    return (
        f"The threshold of `{check}` is {amount(given, unit)}, looser than the usual "
        f"{amount(usual, unit)}."
    )


def looser_margin(given: float, usual: float) -> str:
    return (
        f"The margin is {figure(given, 'share')} of the scale, looser than the usual "
        f"{figure(usual, 'share')}."
    )


def wide_scale(metric: str) -> str:
    return (
        f"Every `{metric}` lies within 0 to 1, though its scale is far wider, and so is the margin."
    )


def forgiving(check: str, slack: float, unit: Unit) -> str:
    return f"`{check}` forgives a shortfall of {amount(slack, unit)}, more than the usual margin."


def approximate(check: str) -> str:
    return (
        f"The interval of `{check}` is approximate, so its verdict is less sure than the usual 95%."
    )
