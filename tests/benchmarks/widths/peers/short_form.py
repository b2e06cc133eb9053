"""The margin of error of a form of half the items, on the systems that were held out."""

import numpy as np
from scipy import stats

from tests.benchmarks.accuracy.scenarios.short_form import DESIGNS, FLOOR, half
from tests.benchmarks.widths import beside
from tests.benchmarks.widths.usual import Usual
from validity.stats.short_forms import ShortForms


def chi_squared(sample):
    field = sample.hidden
    forms = ShortForms(field.matrix, field.family, np.zeros(field.design.items))
    squares = (forms.form(sample.options["size"]).scores - forms.full) ** 2

    def limits(alpha):
        return 2 * np.sqrt(squares.sum() / stats.chi2.ppf([1 - alpha / 2, alpha / 2], len(squares)))

    return Usual(2 * np.sqrt(squares.mean()), limits)[0]


CASES = [
    *beside("chi-squared", chi_squared, "half the items", half, DESIGNS),
    *beside("chi-squared", chi_squared, "most scores near zero", half, FLOOR),
]
