"""How to read a user's files."""

import io
from dataclasses import dataclass

from fastsense.errors import SettingsError

ANNOTATED_FORMATS = ("unified", "semcor", "conllu")
INPUT_FORMATS = ("text", "jsonl", "csv", "tsv", "wikiextractor", "wikipedia", *ANNOTATED_FORMATS)
DOCUMENT_UNITS = ("file", "line", "paragraph")


@dataclass(frozen=True)
class InputOptions:
    input_format: str | None = None  # by default, each file's ending decides, or else its beginning
    documents: str = "file"  # what a document of plain text is
    pretokenized: bool = False  # one sentence a line, and tokens between white space, taken as they are
    field: str = "text"  # where a record keeps its text
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        if self.input_format not in (None, *INPUT_FORMATS):
            raise SettingsError(
                f"The input format must be one of {', '.join(INPUT_FORMATS)}, not {self.input_format!r}."
            )
        if self.documents not in DOCUMENT_UNITS:
            raise SettingsError(f"documents must be file, line or paragraph, not {self.documents!r}.")
        if not isinstance(self.field, str) or not self.field:
            raise SettingsError(f"field must name the text in each record, not be {self.field!r}.")
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)  # unlike codecs.lookup, refuses base64 and its like
        except (LookupError, TypeError, ValueError):
            raise SettingsError(
                f"Unknown encoding {self.encoding!r}. Common ones are utf-8, utf-16, cp1252 and latin-1."
            ) from None

    def check_no_files(self) -> None:
        """Refuses the options that would be ignored for texts that are given as they are."""
        for name in "input_format", "documents", "field":
            if getattr(self, name) != getattr(InputOptions, name):
                raise SettingsError(
                    f"{name} applies to files. A text that is given directly is one document."
                )
