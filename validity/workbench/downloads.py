"""What a user hands in, made from a fresh audit of the file, as the command line would make it."""

import os
from pathlib import Path
from typing import NamedTuple

from validity.argument.document import read_document
from validity.engine.audit.outside import workspace_of
from validity.engine.audit.reading import Run
from validity.engine.audit.run import run_audit
from validity.output import blanks
from validity.problems import InputError, Problem
from validity.report import render
from validity.report.compose import plan
from validity.report.formats import ReportError
from validity.workbench import workspace


class Download(NamedTuple):
    label: str
    about: str
    formats: tuple[str, ...]


DOWNLOADS = {
    "memo.docx": Download(
        "Decision memo", "Two pages for a committee to edit and sign, in Word.", ("docx",)
    ),
    "report.html": Download(
        "Report", "Every claim and finding, in one file that works offline.", ("html",)
    ),
    "report.pdf": Download("Report as PDF", "The same, for filing.", ("pdf",)),
    "paper.zip": Download("A paper's section", "LaTeX, with its figures and references.", ("tex",)),
    "checklists.md": Download("Checklists", "Three published ones, item by item.", ("checklists",)),
    "audit.json": Download(
        "The record", "Its fingerprint is on the memo. Keep the two together.", ("json",)
    ),
    "workspace.zip": Download(
        "The whole workspace", "The argument and its data, for a reviewer or a teacher.", ()
    ),
}


def download(argument: Path, name: str) -> str | bytes:
    if name == "workspace.zip":
        home = Path(os.path.relpath(workspace_of(argument.parent)))
        return workspace.zipped(workspace.contents(workspace.ROOT if ".." in home.parts else home))
    audit = run_audit(read_document(argument), Run())
    if name not in DOWNLOADS:
        tables = blanks.files_of(plan.blanks(audit.plan) if audit.plan else (), Path())
        if Path(name) not in tables:
            raise InputError(Problem(f"There is no `{name}` to download.", "Load the page again."))
        return tables[Path(name)]
    try:
        files = render(audit, DOWNLOADS[name].formats)
    except ReportError as error:
        raise InputError(Problem(error.cause, error.mend)) from None
    return files.get(name) or workspace.zipped(files)
