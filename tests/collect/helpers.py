"""Plans on disk, and scripted models. Every reply here is simulated."""

import json
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd

from validity.collect.calls import Reply
from validity.collect.collection import read_collection
from validity.collect.journal import open_journal

KEY = "sk-made-up-for-this-test-0123456789"


def sums(count=4):
    return [
        {"item": f"q{n}", "question": f"What is the sum of {n} and 10?", "expected": n + 10}
        for n in range(count)
    ]


def right_sum(prompt):
    return str(sum(int(word) for word in prompt.replace("?", " ").split() if word.isdigit()))


def write_plan(folder, items=None, **keys):
    """A key that is None is left out. JSON is YAML too."""
    pd.DataFrame(items or sums()).to_csv(folder / "items.csv", index=False)
    plan = {"format": 1, "items": "items.csv", "systems": {"A": "script/a"}}
    plan |= {"rubric": "It is right."} if "judges" in keys else {"scorer": "exact"}
    if keys.get("design") == "peer" or ("responses" in keys and not items):
        del plan["items"]
    lines = [
        f"{key}: {json.dumps(value)}" for key, value in (plan | keys).items() if value is not None
    ]
    (folder / "plan.yaml").write_text("\n".join(lines) + "\n")
    return folder / "plan.yaml"


def collected(plan, script):
    """The table that a plan gives, without Inspect. `script` takes a model and its last message."""

    def ask(calls):
        replies = [script(call.model.split("/")[-1], call.messages[-1][1]) for call in calls]
        sent = [call.sampling.model_dump(exclude_none=True) for call in calls]
        return [
            Reply(reply, sent=settings) if isinstance(reply, str) else reply
            for reply, settings in zip(replies, sent, strict=True)
        ]

    collection = read_collection(plan)
    with open_journal(collection.results) as journal:
        return collection.run(journal, ask)


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def between(prompt, tag):
    return prompt.partition(f"<{tag}>\n")[2].partition(f"\n</{tag}>")[0]


def completion(text, finish_reason="stop", tokens=2):
    message = {"role": "assistant", "content": text}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 7, "completion_tokens": tokens, "total_tokens": 7 + tokens},
    }


class Server(ThreadingHTTPServer):
    """Speaks OpenAI's protocol on loopback. `script` gives a text, or a status and a body."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = lambda model, prompt: right_sum(prompt)
        self.requests = []
        self.released = threading.Event()

    def hang(self):
        self.released.wait(60)
        return "late"

    def asked(self):
        return Counter((body["model"], body["messages"][-1]["content"]) for body in self.requests)

    def wait_for(self, requests):
        deadline = time.monotonic() + 180
        while len(self.requests) < requests:
            assert time.monotonic() < deadline, "the calls never came"
            time.sleep(0.05)

    def handle_error(self, request, client_address):
        """A client that has given up is no news."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        reply = self.server.script(body["model"], body["messages"][-1]["content"])
        status, content = (200, completion(reply)) if isinstance(reply, str) else reply
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
