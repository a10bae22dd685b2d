import json

import pytest

from exporters import ExportError, export, json_bank
from generator.message_codec import encode_message
from generator.messages import Message, join_sentences
from generator.model import Choice
from tests.support.banks import make_bank, make_question

REASON = join_sentences(Message("Sounds like {key}.", key="雨"), Message("{letter} is short.", letter="ア"))


def export_fields():
    distractors = (Choice("飴", reason=REASON, feedback="飴（あめ）: candy"), Choice("あ"), Choice("い"))
    return json.loads(export(make_bank(make_question(distractors=distractors)), "json"))


def read_distractor(fields):
    return json_bank.read_bank(json.dumps(fields).encode()).questions[0].distractors[0]


def test_a_message_is_written_as_english_text_and_read_as_a_message():
    fields = export_fields()
    assert fields["questions"][0]["distractors"][0]["reason"] == "Sounds like 雨. ア is short."
    assert list(fields["messages"]) == ["Sounds like 雨. ア is short."]
    distractor = read_distractor(fields)
    assert encode_message(distractor.reason) == encode_message(REASON)
    assert type(distractor.feedback) is str


def test_an_edited_text_is_read_as_edited():
    fields = export_fields()
    fields["questions"][0]["distractors"][0]["reason"] = "Sounds like 雪."
    reason = read_distractor(fields).reason
    assert (type(reason), reason) == (str, "Sounds like 雪.")


@pytest.mark.parametrize(
    "entry",
    [None, {"id": 1}, {"id": "Another text."}, {"id": str(REASON), "parameters": {"unused": "x" * 10_000}}],
    ids=["null", "malformed", "outdated", "oversized"],
)
def test_an_invalid_table_entry_leaves_the_text_plain(entry):
    reason = read_distractor(export_fields() | {"messages": {REASON: entry}}).reason
    assert (type(reason), reason) == (str, REASON)


def test_a_text_of_another_type_is_rejected_with_its_path():
    fields = export_fields()
    fields["questions"][0]["feedback"] = 1
    with pytest.raises(ExportError, match=r"questions\[0\]\.feedback"):
        read_distractor(fields)


@pytest.mark.parametrize(
    ("data", "expected_error"),
    [
        (b"<quiz/>", "not a JSON bank"),
        (b'{"format": 2}', "Upgrade"),
        (b'{"format": 1, "title": ""}', "questions"),
        (b'{"x": ' + b"[" * 100_000, "not a JSON bank"),
    ],
    ids=range(4),
)
def test_an_invalid_bank_file_is_rejected(data, expected_error):
    with pytest.raises(ExportError, match=expected_error):
        json_bank.read_bank(data)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_bank_with_a_bom_and_crlf_is_read(encoding):
    assert (
        json_bank.read_bank(export(make_bank(), "json").decode().replace("\n", "\r\n").encode(encoding)) == make_bank()
    )
