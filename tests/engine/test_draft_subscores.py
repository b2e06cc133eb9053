"""What a draft makes of a field of many systems."""

import validity
from validity.teach.simulate import FieldDesign, simulate_field


def drafted(tmp_path, design, defects=None):
    field = simulate_field(design, 0, defects)
    field.results.to_csv(tmp_path / "results.csv", index=False)
    field.items.rename(columns={"facet": "Subject"}).to_csv(tmp_path / "items.csv", index=False)
    field.systems.drop(columns="group").to_csv(tmp_path / "systems.csv", index=False)
    audit = validity.audit(tmp_path / "results.csv")
    return audit, {claim.id: claim for claim in audit.claims}


def test_sub_scores_and_a_short_form_get_claims_of_their_own(tmp_path):
    audit, claims = drafted(tmp_path, FieldDesign(100, 120, families=(2,)), {"one-ability": 1})
    assert [(f.check, f.verdict) for f in claims["parts"].findings] == [("subscores", "refuted")]
    assert [found.check for found in claims["shorter"].findings] == ["short-form"]
    assert not any("sub-score" in text for text in claims["measures"].reservations)
    assert any("--families family" in note for note in audit.notes)


def test_a_few_systems_get_neither(tmp_path):
    assert not {"parts", "shorter"} & set(drafted(tmp_path, FieldDesign(5, 120))[1])
