"""The works that an argument cites: plain text, or the usual fields of BibTeX."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from validity.data.spec import Model, Some, Text


class Reference(Model):
    text: Text | None = None
    """The whole reference in words, in place of the fields."""
    type: Text | None = None
    """As in BibTeX: `article`, `book`, `inproceedings`, `techreport`, `misc` and so on."""
    author: Some[Text] = []
    title: Text | None = None
    year: Text | None = None
    month: Text | None = None
    journal: Text | None = None
    booktitle: Text | None = None
    editor: Some[Text] = []
    series: Text | None = None
    edition: Text | None = None
    volume: Text | None = None
    number: Text | None = None
    chapter: Text | None = None
    pages: Text | None = None
    publisher: Text | None = None
    institution: Text | None = None
    organization: Text | None = None
    school: Text | None = None
    address: Text | None = None
    howpublished: Text | None = None
    eprint: Text | None = None
    isbn: Text | None = None
    doi: Text | None = None
    url: Text | None = None
    """Shown, and never opened."""
    note: Text | None = None

    @model_validator(mode="after")
    def _names_a_work(self) -> Self:
        if not (self.text or self.title or self.doi or self.url):
            raise ValueError("The reference names no work. Give a `title`, or write it as text.")
        return self


def _as_fields(written: Any) -> Any:
    return {"text": written} if isinstance(written, str) else written


def _by_key(written: Any) -> Any:
    """A list will do too, if each has its key as `id`."""
    if not isinstance(written, list):
        return {} if written is None else written
    keyed = {}
    for fields in written:
        if not isinstance(fields, dict) or "id" not in fields:
            raise ValueError("Give each reference a key to cite it by: `kane2013: Kane (2013)…`.")
        if (key := str(fields["id"])) in keyed:
            raise ValueError(f"The reference `{key}` is given twice. Remove or rename one.")
        keyed[key] = {name: value for name, value in fields.items() if name != "id"}
    return keyed


_Written = Annotated[Reference, BeforeValidator(_as_fields, json_schema_input_type=Reference | str)]
References = Annotated[dict[Text, _Written], BeforeValidator(_by_key)]
