"""Every row of a delimited file is read back, or there is an error."""

import csv
import io
import random

import pytest

from tests.support import refusal, scope_of
from validity import InputError

PARTS = ['"', '"', '""', ",", "\t", ";", "\n", "\r\n", " ", "'", "\\", "so", "yes", "1", "한"]
SEEDS = range(150)


def random_table(seed, odd):
    """Its header and rows. A share `odd` of the replies are drawn from `PARTS`."""
    rng = random.Random(seed)
    header = rng.sample(["system", "item", "response", "score"], 4)
    rows = [
        {
            "system": system,
            "item": f"q{item}",
            "response": "".join(rng.choices(PARTS, k=rng.randint(1, 4)))
            if rng.random() < odd
            else "text",
            "score": str(rng.randint(0, 1)),
        }
        for item in range(rng.randint(1, 10))
        for system in "AB"
    ]
    return header, rows


def read_back(path, text):
    path.write_bytes(text.encode())
    rows = scope_of(path).all_rows
    cells = zip(rows.labels("system"), rows.labels("item"), rows.score, strict=True)
    return dict(zip(cells, rows.labels("response"), strict=True))


def written(rows):
    return {(r["system"], r["item"], float(r["score"])): r["response"].strip() for r in rows}


@pytest.mark.parametrize(("name", "separator"), [("r.csv", ","), ("r.tsv", "\t")])
def test_a_table_that_was_quoted_reads_back_whole(tmp_path, name, separator):
    for seed in SEEDS:
        header, rows = random_table(seed, odd=0.7)
        writer = csv.DictWriter(text := io.StringIO(), header, delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)
        assert read_back(tmp_path / name, text.getvalue()) == written(rows), seed


@pytest.mark.parametrize(("name", "separator"), [("r.csv", ","), ("r.tsv", "\t")])
def test_a_table_that_was_only_joined_loses_no_row_silently(tmp_path, name, separator):
    read = 0
    for seed in SEEDS:
        header, rows = random_table(seed, odd=0.2)
        lines = [header, *([row[key] for key in header] for row in rows)]
        try:
            found = read_back(tmp_path / name, "".join(separator.join(n) + "\n" for n in lines))
        except InputError:
            continue
        assert found.keys() == written(rows).keys(), seed
        read += 1
    assert 0 < read < len(SEEDS)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ('A,q1,1,ok\nA,q2,0,"\nA,q3,1,"\nA,q4,1,ok\n', "row 3: A cell begins with a quote"),
        ('A,q1,1,ok\nA,q2,0,"no\nA,q3,1,ok\n', "row 3: A cell begins with a quote that is never"),
    ],
)
def test_the_row_of_a_stray_quote_is_named(tmp_path, body, said):
    (tmp_path / "r.csv").write_text("system,item,score,response\n" + body)
    assert said in refusal(scope_of, tmp_path / "r.csv")


def test_a_split_row_is_named_and_a_short_one_is_not(tmp_path):
    path = tmp_path / "r.csv"
    path.write_text("system,item,response,score\nA,q1,fine,1\nA,q2,two\nlines,0\n")
    assert "row 3: The row ends early" in refusal(scope_of, path)
    path.write_text("system,item,score,cost,note\nA,q1,1\nB,q1,0\nA,q2,1,2,x\nB,q2,1,2,x\n")
    assert scope_of(path).matrix.tolist() == [[1, 1], [0, 1]]
    path.write_text("model,score,se\nA,0.5\nB,0.6\nC,0.7,0.1\n")
    assert scope_of(path).systems == ["A", "B", "C"]


def test_replies_with_lists_of_numbers_are_no_rows(tmp_path):
    replies = ["It costs $1,000\nor 2,000, say", "Well, yes\nand, no, maybe", "a\nb", "2, 3\n5, 7"]
    lines = "".join(f'{n},"{reply}",1\n' for n, reply in enumerate(replies))
    (tmp_path / "r.csv").write_text("item,response,score\n" + lines)
    assert list(scope_of(tmp_path / "r.csv").rows.labels("response")) == replies
