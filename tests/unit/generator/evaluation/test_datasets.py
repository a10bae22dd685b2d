import json

import pytest

from generator.errors import InputError
from generator.evaluation.datasets import load_shipped_items, read_practice_items, read_sentences

LINE = "玄関で靴を【脱いで】ください。"


@pytest.mark.parametrize(
    ("table", "expected_message"),
    [
        ("", "first row"),
        (f"sentence\toptions\n{LINE}\t着て", "no label"),
        (f"sentence\toptions\n{LINE}\t着て/x:R", "number"),
    ],
)
def test_an_invalid_table_is_rejected_with_the_cause(table, expected_message):
    with pytest.raises(InputError, match=expected_message):
        read_sentences(table)


def test_the_shipped_training_and_test_sets_are_disjoint():
    training_lines = {item.line for item in load_shipped_items("fit.tsv")}
    test_lines = {item.line for item in load_shipped_items("test.tsv")}
    assert len(training_lines) >= 1500
    assert len(test_lines) >= 150
    assert training_lines.isdisjoint(test_lines)


def test_practice_items_are_split_by_key():
    rows = [
        {"before": str(index), "answer": f"語{index % 40}", "after": "。", "distractors": []} for index in range(200)
    ]
    text = "\n".join(map(json.dumps, rows))
    training_keys = {item.line.partition("【")[2] for item in read_practice_items(text, for_fitting=True)}
    test_keys = {item.line.partition("【")[2] for item in read_practice_items(text, for_fitting=False)}
    assert training_keys.isdisjoint(test_keys)
    assert len(training_keys) + len(test_keys) == 40
    assert len(training_keys) > len(test_keys) > 0


@pytest.mark.parametrize(("kind", "focus", "answer"), [("reading", "靴", "くつ"), ("orthography", "くつ", "靴")])
def test_a_practice_item_marks_the_word_with_its_reading(kind, focus, answer):
    text = json.dumps(
        {"kind": kind, "before": "", "focus": focus, "answer": answer, "after": "を脱ぐ。", "distractors": []}
    )
    [item] = read_practice_items(text, for_fitting=True) + read_practice_items(text, for_fitting=False)
    assert item.line == "【｜靴《くつ》】を脱ぐ。"
