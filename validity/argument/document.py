"""A YAML file as plain data, with the line of every key.

Every scalar stays the text that was typed, and the models convert it. So an id such as `007`,
`1.10` or `no` is never mistaken for a number or a flag, and no tag can build an object.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from validity.data.tables.formats import detected
from validity.files import confined
from validity.problems import InputError, KeyPath, Problem

MOST_BYTES = 1_000_000
MOST_VALUES = 100_000  # counted with aliases expanded, like the characters
MOST_CHARACTERS = 5_000_000
MOST_DEPTH = 30
DRAFT_ONE = "`validity draft RESULTS` writes an argument to start from."


@dataclass
class Document:
    content: Any
    name: str | None = None
    lines: dict[KeyPath, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def located(self, problems: Iterable[Problem]) -> list[Problem]:
        """Give each problem that lacks a file the line of its key, and put them in order."""
        placed = []
        for problem in problems:
            if problem.file is None and self.name is not None:
                keys = (problem.key[:size] for size in range(len(problem.key), 0, -1))
                line = next((self.lines[key] for key in keys if key in self.lines), 1)
                problem = replace(problem, file=self.name, line=line)
            placed.append(problem)
        return sorted(
            placed, key=lambda p: (p.file != self.name, p.file or "", p.line or p.row or 0)
        )

    @contextmanager
    def locating(self) -> Iterator[None]:
        """The problems that the block raises are `located`."""
        try:
            yield
        except InputError as error:
            raise InputError(*self.located(error.problems)) from None

    def check_format(self, known: int) -> None:
        """Nothing else can be judged in a mapping of another version."""
        if str(written := self.content.get("format", known)) != str(known):
            cause = f"Unknown format `{written}`. This version of Validity reads format {known}."
            mend = f"Write `format: {known}`, or upgrade Validity."
            raise InputError(*self.located([Problem(cause, mend, key=("format",))]))


def is_argument(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def read_document(path: Path, start: str = DRAFT_ONE) -> Document:
    """`start` says how to begin such a file, should it be empty."""
    name = path.as_posix()
    try:
        with confined(path).open("rb") as stream:
            content = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(Problem(f"{error.strerror}.", "Check the path.", file=name)) from None
    document = parse_document(text_of(content, name), name)
    if document.content is None:
        raise InputError(Problem("The file is empty.", start, file=name))
    return document


def text_of(content: bytes, name: str) -> str:
    if len(content) > MOST_BYTES:
        raise InputError(Problem(f"The file is over {MOST_BYTES:,} bytes.", "Split it.", file=name))
    if (text := detected(content)) is None:
        raise InputError(Problem("The file is not text.", "Save it as UTF-8.", file=name))
    return str(text)


def parse_document(text: str, name: str | None = None) -> Document:
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = MOST_DEPTH
    try:
        root = yaml.compose(text)
    except (YAMLError, RecursionError, AssertionError) as error:
        reason = getattr(error, "problem", None) or getattr(error, "reason", error)
        said = str(reason).splitlines()[0]
        mark = getattr(error, "problem_mark", None)
        mend = (
            "Indent with spaces, close every bracket, and put quotes around text with `: ` in it."
        )
        if "\u00a0" in text:
            mend += " Retype any no-break space, which text pasted from a web page may hold."
        if "depth" in said:
            said, mend = f"it nests over {MOST_DEPTH} levels deep", "Flatten it."
        line = mark and mark.line + 1
        raise InputError(Problem(f"This is not valid YAML: {said}.", mend, name, line)) from None
    document = Document(None, name)
    if root is not None:
        document.content = _Builder(document).plain(root, ())
    return document


@dataclass
class _Builder:
    document: Document
    values: int = 0
    characters: int = 0

    def plain(self, node: Node, path: KeyPath) -> Any:
        self.values += 1
        self.characters += len(node.value) if isinstance(node, ScalarNode) else 0
        if self.values > MOST_VALUES or self.characters > MOST_CHARACTERS or len(path) > MOST_DEPTH:
            cause = (
                f"With its aliases expanded, the file is past the limit of {MOST_VALUES:,} values, "
                f"{MOST_CHARACTERS:,} characters or {MOST_DEPTH} levels."
            )
            raise InputError(self._problem(node, cause, "Use fewer aliases."))
        if isinstance(node, ScalarNode):
            return None if node.tag == "tag:yaml.org,2002:null" else _text(node.value)
        if not isinstance(node, MappingNode):
            for place, child in enumerate(node.value):
                self.document.lines[(*path, place)] = child.start_mark.line + 1
            return [self.plain(child, (*path, place)) for place, child in enumerate(node.value)]
        mapping: dict[str, Any] = {}
        for key_node, child in node.value:
            if not isinstance(key_node, ScalarNode):
                raise InputError(
                    self._problem(key_node, "A key must be a name.", "Put it in quotes.")
                )
            key = _text(key_node.value)
            if key in mapping:
                cause = (
                    f"`{key}` is given twice, first on line {self.document.lines[(*path, key)]}."
                )
                self.document.problems.append(self._problem(key_node, cause, "Keep one."))
                continue
            self.document.lines[(*path, key)] = key_node.start_mark.line + 1
            mapping[key] = self.plain(child, (*path, key))
        return mapping

    def _problem(self, node: Node, cause: str, mend: str) -> Problem:
        return Problem(cause, mend, self.document.name, node.start_mark.line + 1)


def _text(scalar: str) -> str:
    # An escape such as "\ud800" is no character, and could never be written out again.
    return unicodedata.normalize("NFC", scalar.encode(errors="replace").decode())
