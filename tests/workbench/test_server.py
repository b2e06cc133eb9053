"""The workbench over HTTP: whom it answers, where it reads and writes, and what it saves."""

import http.client
import io
import json
import re
import socket
import threading
import time
import zipfile
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import validity
from tests.support import simulated
from tests.workbench.conftest import serving
from validity.argument.document import parse_document
from validity.cli import main
from validity.workbench.workspace import MOST_BYTES

ARGUMENT = """\
# Mine
format: 1
title: Simulated
use: {stakes: low}
data: {main: {results: results.csv}}
claims:
  recorded:  # the base
    stage: score
    says: Fair.
    evidence: [{check: completeness}]
  good:
    stage: generalization
    says: A is good.
    about: A
    rests_on: [recorded]
    evidence:
      - check: precision
      - check: requirement
        at_least: 0.5
"""
LIMIT = ["claims", "good", "evidence", 1, "at_least"]


class Client:
    def __init__(self, address):
        parts = urlsplit(address)
        self.host, self.port, self.query = parts.netloc, parts.port, dict(parse_qsl(parts.query))

    def ask(self, path, body=None, headers=(), **query):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        sent = {"Origin": f"http://{self.host}"} | dict(headers)
        target = f"{path}?{urlencode({'argument': 'mine.yaml', **self.query, **query})}"
        method = "GET" if body is None else "POST"
        connection.request(method, target, body, {k: v for k, v in sent.items() if v})
        response = connection.getresponse()
        self.content = response.read()
        connection.close()
        return response.status, self.content.decode(errors="replace")

    def act(self, action, revision=None, **more):
        revision = revision or json.loads(self.ask("/pulse")[1])["revision"]
        return self.ask("/act", json.dumps({"action": action, "revision": revision, **more}))

    def set(self, path, value, **more):
        return self.act("edit", changes=[[path, value]], **more)


def lay_out(folder):
    folder.mkdir(exist_ok=True)
    (folder / "mine.yaml").write_text(ARGUMENT)
    simulated({"A": 0.8, "B": 0.6}).to_csv(folder / "results.csv", index=False)


@pytest.fixture
def client(address, workspace):
    lay_out(workspace)
    return Client(address)


@pytest.mark.parametrize(
    "path", ["/", "/view", "/pulse", "/static/workbench.js", "/download/audit.json"]
)
def test_every_address_needs_the_token_the_host_and_no_foreign_origin(client, path):
    assert client.ask(path)[0] == 200
    for token in ("", "wrong", "김"):
        assert client.ask(path, token=token)[0] == 403
    assert client.ask(path, headers={"Host": f"elsewhere.invalid:{client.port}"})[0] == 403
    assert client.ask(path, headers={"Origin": "http://elsewhere.invalid"})[0] == 403


@pytest.mark.parametrize("origin", ["", "null", "http://127.0.0.1:1"])
def test_a_change_needs_the_workbenchs_own_origin(client, workspace, origin):
    assert client.ask("/upload", b"x", {"Origin": origin}, name="x.csv")[0] == 403
    assert not list(workspace.rglob("x.csv"))


def test_it_stays_within_its_workspace(client, workspace):
    outside = workspace.parent / "outside.csv"
    outside.write_text("system,item,score\nprivate,1,1\n")
    (workspace / "link.csv").unlink(missing_ok=True)
    (workspace / "link.csv").symlink_to(outside)
    for name in ("../outside.csv", str(outside), "link.csv"):
        status, said = client.set(["data", "main", "results"], name)
        assert (status, "private" in said) == (422, False)
        assert client.act("results", paths=[name])[0] == 422
    for name in ("../x.csv", "a/../../../../x.csv", str(outside), ".git/hooks/x"):
        assert client.ask("/upload", b"x", name=name)[0] == 422
    assert client.ask("/view", argument="../mine.yaml")[0] == 422
    assert sorted(path.name for path in workspace.parent.iterdir()) == ["outside.csv", "workspace"]
    client.ask("/download/workspace.zip")
    names = zipfile.ZipFile(io.BytesIO(client.content)).namelist()
    assert "mine.yaml" in names
    assert "link.csv" not in names


def test_an_upload_has_a_limit_and_overwrites_nothing(client, workspace):
    status, said = client.ask("/upload", b"", {"Content-Length": str(MOST_BYTES + 1)}, name="a.csv")
    assert (status, "200 MB" in said) == (422, True)
    folders = [
        json.loads(client.ask("/upload", b, name="a.csv")[1])["folder"] for b in (b"1", b"2")
    ]
    assert [(workspace / folder / "a.csv").read_bytes() for folder in folders] == [b"1", b"2"]
    assert client.ask("/upload", b"3", name="a.csv", folder=folders[0])[0] == 422


def test_an_edit_keeps_the_rest_and_the_command_line_gives_the_same_record(
    client, workspace, monkeypatch
):
    client.ask("/view")
    assert client.set(LIMIT, "0.95")[0] == 200
    assert (workspace / "mine.yaml").read_text() == ARGUMENT.replace("0.5", "0.95")
    assert "Changed: was supported" in client.ask("/view")[1]
    record = client.ask("/download/audit.json")[1]
    monkeypatch.chdir(workspace)
    assert record == validity.audit("mine.yaml").model_dump_json(indent=1) + "\n"
    assert client.act("undo")[0] == 200
    assert (workspace / "mine.yaml").read_text() == ARGUMENT


def test_a_change_made_in_an_editor_is_never_overwritten_or_undone(client, workspace):
    client.set(LIMIT, "0.6")
    shown = json.loads(client.ask("/pulse")[1])["revision"]
    (workspace / "mine.yaml").write_text(theirs := ARGUMENT.replace("Fair.", "Theirs."))
    assert client.set(LIMIT, "0.7", revision=shown)[0] == 409
    client.act("undo")
    assert (workspace / "mine.yaml").read_text() == theirs


def test_changed_data_are_read_again(client, workspace):
    assert "2 of 2 claims" in client.ask("/view")[1]
    simulated({"A": 0.2, "B": 0.6}, items=150).to_csv(workspace / "results.csv", index=False)
    assert json.loads(client.ask("/pulse")[1])["stale"]
    assert "1 of 2 claims" in client.ask("/view")[1]


def test_a_broken_argument_shows_its_message_and_its_mend(client, workspace):
    (workspace / "mine.yaml").write_text(ARGUMENT.replace("check: precision", "check: precison"))
    said = client.ask("/view")[1]
    assert "mine.yaml, line 17" in said
    asked = json.loads(
        re.search(r'data-asks="([^"]*)">Use “precision”', said)[1].replace("&#34;", '"')
    )
    assert client.act(**asked)[0] == 200
    assert (workspace / "mine.yaml").read_text() == ARGUMENT


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.sampled_from(["", "A", "0.5", "recorded", "good", "<b>", "1e999"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "not"]), inner)
    ),
    max_leaves=3,
)
STEPS = st.sampled_from(
    [
        *(
            [
                "claims",
                "good",
                "recorded",
                "evidence",
                "rests_on",
                "check",
                "says",
                "rebuttals",
                "about",
                "use",
                "stakes",
            ]
        ),
        *(
            [
                "data",
                "main",
                "columns",
                "metrics",
                "score",
                "scoring",
                "marks",
                "lowest",
                "answers",
                "aim",
            ]
        ),
        *(0, 1, 7, -1),
    ]
)
STARTS = st.sampled_from(
    [[], ["claims", "good"], ["claims", "good", "evidence", 1], ["data", "main"]]
)
ACTIONS = [
    "edit",
    "correct",
    "purpose",
    "add-claim",
    "remove-claim",
    "replace-results",
    "lesson-change",
]


@settings(max_examples=80)
@given(st.sampled_from(ACTIONS), STARTS, st.lists(STEPS, max_size=2), VALUES, STEPS.map(str))
def test_any_request_gives_a_result_or_a_clear_refusal(
    address, workspace, action, start, steps, value, name
):
    (workspace / "mine.yaml").write_text(ARGUMENT)
    client = Client(address)
    status, _ = client.act(action, changes=[[[*start, *steps], value]], name=name)
    assert status in (200, 422)
    assert status == 200 or (workspace / "mine.yaml").read_text() == ARGUMENT
    for view in ("argument", "data", "purpose") if status == 200 else ():
        assert client.ask("/view", view=view)[0] == 200


def test_a_server_that_is_killed_in_the_middle_of_edits_leaves_a_whole_file(tmp_path):
    lay_out(tmp_path)
    with serving(tmp_path / "mine.yaml") as (address, process):
        client, saved = Client(address), threading.Event()

        def edit_on():
            for step in range(10_000):
                try:
                    client.set(["title"], f"Edit {step}")
                except (OSError, http.client.HTTPException):
                    return
                saved.set()

        editor = threading.Thread(target=edit_on)
        editor.start()
        assert saved.wait(60)
        seen, end = set(), time.monotonic() + 0.5
        while time.monotonic() < end:  # what a kill at any moment would leave
            seen.add((tmp_path / "mine.yaml").read_text())
        process.kill()
        editor.join()
    for text in (*seen, (tmp_path / "mine.yaml").read_text()):
        assert text == ARGUMENT.replace("Simulated", parse_document(text).content["title"])


def test_a_port_in_use_is_a_clear_error(tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["open", str(tmp_path), "--port", str(taken.getsockname()[1])]) == 2
    assert "--port" in capsys.readouterr().err
