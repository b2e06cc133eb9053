from typing import Literal

import pytest

import validity
from tests.support import scope_of, simulated
from validity.checks.registry import built_in
from validity.workbench.fields import names_in, of_a_check

NAMES = names_in(scope_of(simulated({"A": 0.8, "B": 0.6}).assign(topic="x")).dataset)


@pytest.mark.parametrize("check", built_in().values(), ids=built_in())
def test_every_option_has_a_field(check):
    assert [field.at[0] for field in of_a_check(check, {}, NAMES)] == list(
        check.options.model_fields
    )


def test_the_datas_own_systems_are_the_choices():
    better, than, *_ = of_a_check(built_in()["comparison"], {"better": "A"}, NAMES)
    assert (better.kind, better.value, list(better.choices)) == ("choice", "A", ["A", "B"])
    assert (than.kind, list(than.choices)) == ("several", ["A", "B"])


def test_another_packages_check_gets_a_form_for_nothing():
    class Theirs(validity.Options):
        by: validity.Column
        """The groups."""
        how: Literal["this", "that"] = "this"
        most: int = 3

    by, how, most = of_a_check(type("Check", (), {"options": Theirs}), {}, NAMES)
    assert (by.required, by.hint, "topic" in by.choices) == (True, "The groups.", True)
    assert (list(how.choices), most.kind, most.default) == (["this", "that"], "number", "3")
