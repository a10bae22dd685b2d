"""Exporting a question bank as a file that an LMS imports."""

from collections.abc import Callable
from dataclasses import dataclass

from exporters import json_bank, printable
from exporters.moodle import gift, xml
from exporters.qti import v1p2, v2p1, v3p0
from exporters.validation import ExportError, check_exportable, check_questions
from generator.messages import Message, join_with_commas
from generator.model import Bank

__all__ = ["FORMATS", "ExportError", "Format", "export"]


@dataclass(frozen=True)
class Format:
    label: str
    suffix: str
    media_type: str
    write: Callable[[Bank], bytes]
    lms: str = ""  # formats with the same value import their questions into the same destination
    holds_any_text: bool = False  # if true, `check_exportable` is skipped


FORMATS = {
    "moodle": Format("Moodle XML", ".xml", "application/xml", xml.write_moodle_xml, "moodle"),
    "gift": Format("GIFT", ".txt", "text/plain", gift.write_gift, "moodle"),
    "qti": Format(Message("Canvas quiz (QTI 1.2)"), ".zip", "application/zip", v1p2.write_quiz, "canvas"),
    "qti-bank": Format(Message("Canvas bank (QTI 1.2)"), ".bank.zip", "application/zip", v1p2.write_bank, "canvas"),
    "qti21": Format("QTI 2.1", ".qti21.zip", "application/zip", v2p1.write_qti21, "other"),
    "qti3": Format("QTI 3.0", ".qti3.zip", "application/zip", v3p0.write_qti3, "other"),
    "html": Format(Message("For print (HTML)"), ".html", "text/html", printable.write_printable),
    "json": Format("JSON", ".json", "application/json", json_bank.write_bank, holds_any_text=True),
}


def export(bank: Bank, format_name: str) -> bytes:
    """Return `bank` in the format `format_name`, deterministically. Raise `ExportError` if either is invalid."""
    if format_name not in FORMATS:
        raise ExportError(
            Message(
                "There is no format {format_name}. Choose one of {formats}.",
                format_name=format_name,
                formats=join_with_commas(FORMATS),
            )
        )
    export_format = FORMATS[format_name]
    check_questions(bank)
    if not export_format.holds_any_text:
        check_exportable(bank)
    return export_format.write(bank)
