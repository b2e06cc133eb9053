"""The workspaces that `validity init` starts from: an argument, and simulated data to fit it."""

from datetime import date
from importlib.resources import files
from pathlib import Path
from string import Template

from validity.teach.layout import Tables, laid_out
from validity.teach.templates.evidence import COLUMNS, EVIDENCE, LATER

PURPOSES = {
    "procurement": "Buying a system",
    "publication": "Publishing a benchmark",
    "safety": "Comparing safety, with no answer key",
    "generated": "A benchmark that models wrote or judge",
}
GITATTRIBUTES = (
    "# Records hold the hash of every input, so Git must not change line endings.\n* -text\n"
)


def argument_of(template: str) -> Path:
    return Path(f"claims/{template}.yaml")


def workspace(template: str, seed: int = 0) -> dict[Path, str]:
    """Contents by relative path."""
    tables, argument = EVIDENCE[template](seed), argument_of(template)
    text = _filled(f"{template}.yaml", today=date.today().isoformat())
    names = {"argument": argument.as_posix(), "template": template}
    steps = _filled("steps.md", later=LATER[template], **names) if template in LATER else ""
    readme = _filled("README.md", columns=_columns(tables), steps=steps, **names)
    return {Path("README.md"): readme, **laid_out({argument: text}, tables)}


def _filled(name: str, **values: str) -> str:
    return Template((files(__name__) / name).read_text(encoding="utf-8")).substitute(values)


def _columns(tables: Tables) -> str:
    return "\n".join(
        f"| `{name}.csv` | `{column}` | {COLUMNS[column]} |"
        for name, table in tables.items()
        if "/" not in name
        for column in table.columns
    )
