import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import validity
from tests.support import rows, simulated

ARGUMENT = {
    "format": 1,
    "title": "Acceptance",
    "use": {"stakes": "medium"},
    "claims": {"c": {"stage": "score", "says": "Fair.", "evidence": [{"check": "completeness"}]}},
}


@pytest.fixture
def paired(run):
    def paired(old, new, *flags, later=None, **keys):
        for name, frame, own in (("old", old, keys), ("new", new, later or keys)):
            frame.to_csv(f"{name}.csv", index=False)
            audit = validity.audit(ARGUMENT | {"data": {"main": {"results": f"{name}.csv", **own}}})
            Path(f"{name}.json").write_text(audit.model_dump_json())
        done = run("diff", "--paired", "old.json", "new.json", *flags)
        if not done.status:
            both = run("diff", "--paired", "old.json", "new.json", "--json", *flags)
            done.found = json.loads(both.out)["paired"][0]
        return done

    return paired


def flipping(down=0, up=0, items=400):
    old = (np.arange(items) < 0.8 * items) * 1.0
    new = old.copy()
    new[:down], new[items - up :] = 0, 1
    return rows(A=old), rows(A=new)


def test_the_change_is_that_of_a_comparison_and_the_flips_are_named(paired):
    old, new = flipping(down=50, up=4)
    done = paired(old, new.sample(frac=1, random_state=0))
    found = done.found
    assert (found["old"], found["new"], found["change"]) == pytest.approx((0.8, 0.685, -0.115))
    peer = stats.ttest_rel(new["score"], old["score"]).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(tuple(peer), abs=0.004)
    together = validity.check("comparison", pd.concat([old, new.assign(system="B")]), better="B")
    assert (found["low"], found["high"]) == pytest.approx((together.low, together.high))
    assert [f["item"] for f in found["flipped"]] == [*old["item"][:50], *old["item"][-4:]]
    assert "A: worse, by more than the margin of 5.0 points." in done.text
    assert "50 items flipped to worse: i00000, i00001" in done.text


@pytest.mark.parametrize(
    ("frames", "verdict", "words"),
    [
        (flipping(), "supported", "the same score, to within the margin"),
        (flipping(items=20), "inconclusive", "is not ruled out"),
        (flipping(down=20), "inconclusive", "worse, and perhaps by more than"),
    ],
)
def test_only_an_interval_inside_the_margin_shows_that_it_is_the_same(
    paired, frames, verdict, words
):
    done = paired(*frames)
    assert (done.found["verdict"], words in done.text) == (verdict, True)


def test_blanking_the_items_that_got_worse_does_not_make_it_the_same(paired):
    old, new = flipping(down=50)
    done = paired(old, new.assign(score=new["score"].mask(new.index < 50)))
    assert (done.found["verdict"], done.found["unknown"]) == ("inconclusive", 50)
    assert "within the margin, but that is not enough" in done.text


def test_one_plain_run_is_paired_with_several_runs_and_variants(paired):
    old = simulated({"A": 1}, items=100, runs=3, variant=["original", "reworded"])
    assert paired(old, simulated({"A": 1}, items=100)).found["verdict"] == "supported"


def test_items_that_one_audit_lacks_are_counted(paired):
    old, new = flipping()
    done = paired(old, new[100:])
    assert (done.found["items"], done.found["old"]) == (300, pytest.approx(220 / 300))
    assert "Left out: 100 items that only the earlier audit has." in done.text


def test_a_rise_in_a_cost_is_worse(paired):
    old, new = (frame.assign(cost=3 - frame["score"]) for frame in flipping(down=80))
    done = paired(old, new, "--metric", "cost", metrics={"cost": {"higher_is_better": False}})
    assert done.found["change"] == pytest.approx(0.2)
    assert "worse, by more than chance" in done.text


def test_clusters_from_the_earlier_table_of_items_widen_the_interval(paired):
    old, new = flipping(down=40)
    pd.DataFrame({"item": old["item"], "topic": old.index // 40}).to_csv("items.csv", index=False)
    found = paired(old, new, items="items.csv", cluster="topic", later={"layout": "long"}).found
    # Ten equal clusters, of which one fell by 1: no narrower than a t interval on their means.
    assert found["high"] >= -0.1 + stats.t.ppf(0.975, 9) * 0.1 > 0 > paired(old, new).found["high"]


def test_another_model_with_the_same_score_is_told_by_its_reruns(paired):
    chance = np.repeat(np.tile([0.97, 0.03], 150), 3)

    def runs(chance, seed):
        frame = simulated({"A": 0}, items=300, runs=3)
        return frame.assign(score=(np.random.default_rng(seed).random(900) < chance) * 1)

    assert not paired(runs(chance, 1), runs(chance, 2)).found["turnover"]["beyond_chance"]
    other = np.concatenate([chance[:600], 1 - chance[600:]])
    assert "it answers differently" in paired(runs(chance, 1), runs(other, 2)).text


def test_a_score_that_is_no_mean(paired):
    old, new = (
        frame.assign(right=frame.pop("score") * 3, asked=3 + frame.index % 4)
        for frame in flipping(down=50)
    )
    found = paired(old, new, scoring={"method": "ratio", "of": "right", "to": "asked"}).found
    assert found["change"] == pytest.approx(-150 / old["asked"].sum())
    assert found["low"] < found["change"] < found["high"] < 0


def test_systems_are_paired_by_name_or_as_told(paired):
    old = simulated({"A": 0.8, "B": 0.5}, items=30)
    new = old[old["system"] == "B"].assign(system="t=0")
    assert "`--system OLD=NEW`" in paired(old, new).text
    assert paired(old, new, "--system", "B=t=0").found["change"] == 0
    assert "The later audit has no system `B`" in paired(old, new, "--system", "B").text


def test_what_cannot_be_paired_says_why(paired):
    old, new = flipping(items=30)
    asked = [f"What is {word} {at}?" for at, word in enumerate(["up", "down", "left"] * 10)]
    totals = pd.DataFrame({"system": ["A"], "score": [0.8], "n": [30]})
    for done, words in [
        (paired(old, totals), "The later audit has only totals"),
        (paired(old, new.assign(item=new.index)), "has no item in both audits"),
        (paired(old, new.assign(score=new["score"] * 100)), "The audits differ in `scale`"),
        (paired(old.assign(question=asked), new.assign(question=np.roll(asked, 1))), "different q"),
    ]:
        assert (done.status, words in done.text) == (2, True), done.text


def test_rows_come_only_from_the_files_that_were_audited(run, paired):
    paired(*flipping(down=5, items=30))
    Path("kept").mkdir()
    shutil.copy("old.csv", "kept")
    shutil.copy("new.csv", "old.csv")
    done = run("diff", "--paired", "old.json", "new.json")
    assert (done.status, "old.csv changed" in done.text, "`--old-data`" in done.text) == (2, 1, 1)
    assert (
        "5 items flipped"
        in run("diff", "--paired", "old.json", "new.json", "--old-data", "kept").text
    )

    Path("private.csv").write_text("system,item,score\nA,i00001,a secret\n")
    record = json.loads(Path("new.json").read_text())
    record["argument"]["data"]["main"]["results"] = ["private.csv"]
    Path("other.json").write_text(json.dumps(record))
    done = run("diff", "--paired", "new.json", "other.json")
    assert (done.status, "secret" in done.text) == (2, False)
