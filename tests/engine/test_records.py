import json
from contextlib import chdir

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reviewing import RECORD, audit, finding, lay_out
from validity.engine.review.diff import diff
from validity.engine.review.discrepancies import discrepancies
from validity.engine.review.records import read_record, without_responses
from validity.problems import InputError
from validity.report import render


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")
    with chdir(folder):
        lay_out()
        audit("--to", "json")
    return folder / RECORD


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "not valid JSON"),
        (b'{"format": 1,\n', "line"),
        (b"[1]", "not a record"),
        (b"\xff\xfe\xfa", "not a record"),
        (b"[" * 100_000, "not a record"),
        (b'{"format": 2, "version": "9"}', "Upgrade"),
        (b'{"format": 1, "format": 1}', "given twice"),
        (b'{"format": ' + b"9" * 400 + b"}", "digits"),
        (b'{"format": 1, "version": "1"}', "at `as_of`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_record(tmp_path, content, words):
    (tmp_path / "audit.json").write_bytes(content)
    with pytest.raises(InputError, match=words):
        read_record(tmp_path)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda r: r["claims"].pop(0), "rests on `recorded`"),
        (lambda r: r["claims"].append(r["claims"][0]), "twice"),
        (lambda r: r["scores"][0].update(estimate=float("nan")), "scores.0.estimate"),
        (lambda r: r["argument"].update(use=3), "argument.use"),
        (lambda r: r.update(title="\ud800"), "damaged"),
        (lambda r: finding(r, "comparison")["projections"][0]["verdicts"].clear(), "all stakes"),
        (lambda r: finding(r, "comparison").update(captions={}), "no caption"),
        (lambda r: finding(r, "comparison")["charts"][0].update(x="other"), "chart"),
    ],
)
def test_a_damaged_record(stored, tmp_path, change, words):
    record = json.loads(stored.read_bytes())
    change(record)
    (tmp_path / "audit.json").write_text(json.dumps(record))
    with pytest.raises(InputError, match=words):
        read_record(tmp_path)


def test_a_record_saved_by_a_windows_shell(stored, tmp_path):
    (tmp_path / "audit.json").write_text(stored.read_text(encoding="utf-8"), encoding="utf-16")
    assert read_record(tmp_path) == read_record(stored)


def places(content):
    for key in content if isinstance(content, dict) else range(min(len(content), 4)):
        yield content, key
        if isinstance(content[key], dict | list):
            yield from places(content[key])


@settings(max_examples=80)
@given(st.data())
def test_whatever_is_read_can_be_drawn_and_compared(stored, data):
    record = json.loads(stored.read_bytes())
    every = list(places(record))
    holder, key = every[data.draw(st.integers(0, len(every) - 1))]
    value = data.draw(st.sampled_from([..., None, "", "text", -1, 0.5, 1e300, True, [], {}]))
    if value is ...:
        del holder[key]
    else:
        holder[key] = value
    path = stored.with_name("damaged.json")
    path.write_text(json.dumps(record))
    try:
        damaged = read_record(path)
    except InputError as error:
        assert error.problems[0].file == path.as_posix()
        return
    sound = read_record(stored)
    assert all(render(without_responses(damaged), ["md", "html", "svg", "csv"]).values())
    assert all(change.summary for change in diff(sound, damaged) + diff(damaged, sound))
    assert all(found.place for found in discrepancies(damaged, sound))
