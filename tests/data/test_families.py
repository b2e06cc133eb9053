import pandas as pd

import validity
from tests.support import refusal, rows, scope_of
from validity.data.families import families_of

RESULTS = rows(A=[1, 0], B=[1, 1], C=[0, 0], D=[0, 1], E=[1, 0])


def grouped(*families):
    return RESULTS.assign(line=RESULTS["system"].map(dict(zip("ABCDE", families, strict=True))))


def test_without_the_key_every_system_stands_alone():
    assert list(families_of(scope_of(grouped(*"xxxxx")))) == [0, 1, 2, 3, 4]


def test_a_blank_stands_alone_and_letter_case_parts_no_family():
    scope = scope_of(grouped("Llama", "", "llama", None, "Qwen"), families="Line")
    assert list(families_of(scope)) == [0, 2, 0, 3, 1]
    assert list(families_of(scope.among(["C", "E"]))) == [0, 1]
    notes = " ".join(scope.dataset.notes)
    assert "a family of its own: B and D." in notes
    assert "taken as one: Llama and llama." in notes


def test_the_key_must_name_a_column_with_one_value_per_system():
    said = refusal(scope_of, grouped(*"xxyyz"), families="lines")
    assert "There is no column `lines`. Did you mean `line`?" in said
    assert "has more than one `item`" in refusal(scope_of, RESULTS, families="item")


def test_the_column_counts_as_read():
    systems = pd.DataFrame({"system": list("ABCDE"), "line": list("xxyyz")})
    claims = {"c": {"stage": "score", "says": "S", "evidence": [{"check": "completeness"}]}}
    argument = {"format": 1, "title": "T", "data": {"main": {}}, "claims": claims}

    def unread(**keys):
        data = {"main": {"results": RESULTS, "systems": systems, **keys}}
        return validity.audit(argument, data=data).data[0].unread

    assert (len(unread()), unread(families="line")) == (1, [])
