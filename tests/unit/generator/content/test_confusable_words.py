import pytest

from generator.content.confusable_kanji import KanjiSubstitutes
from generator.content.confusable_words import Confusion, TableRow, find_confusables, iter_rows, list_senses
from generator.content.validation import find_kanji_errors, find_table_errors
from generator.japanese.parts_of_speech import CONTENT_CLASSES

VALID_ROW = TableRow("1607260", "履く", "to put on", "", "着る0t かぶる0t かける0t 締める0t 差す0f 乗る0c 脱ぐ2a")


def test_the_table_covers_the_content_words_of_the_jlpt_list(resources):
    key_ids = {int(row.entry_id) for row in iter_rows()}
    listed = [word for word in resources.lexicon.teachable if word.listed and word.classes[0] in CONTENT_CLASSES]
    assert len(key_ids) >= 8_000
    assert sum(word.id in key_ids for word in listed) > 0.995 * len(listed)


def test_a_row_is_resolved_with_its_priors_and_kinds(resources):
    [sense] = list_senses(resources.lexicon.find("履く"), resources.lexicon)
    confusables = {item.entry.lemma: (item.prior, item.confusion) for item in sense.confusables}
    assert confusables["着る"] == (0, Confusion.TRANSLATION)
    assert confusables["脱ぐ"] == (2, Confusion.ANTONYM)


@pytest.mark.parametrize(("context_word", "meaning"), [("コーヒー", "weak"), ("本", "thin")])
def test_the_sentence_selects_the_sense(resources, context_word, meaning):
    lexicon = resources.lexicon
    assert meaning in find_confusables(lexicon.find("薄い"), [lexicon.find(context_word)], lexicon).meaning


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"entry_id": "1"}, "no entry with this id"),
        ({"meaning": "はく"}, "is not English"),
        ({"confusables": f"{VALID_ROW.confusables} ぬぬぬる0f"}, "ぬぬぬる0f is not a word"),
        ({"confusables": f"{VALID_ROW.confusables} 読む3f"}, "読む3f is not a word"),
        ({"confusables": f"{VALID_ROW.confusables} 着る1f"}, "listed twice"),
        ({"confusables": f"{VALID_ROW.confusables} 靴0f"}, "another part of speech"),
        ({"confusables": f"{VALID_ROW.confusables} 読む0c", "excluded": "読む"}, "is excluded"),
        ({"confusables": "纏う0t 羽織る0t 装う0t 施す0t 整える0f 着る0t"}, "of level N5 or easier"),
    ],
)
def test_validation_names_each_fault(resources, changes, error):
    assert list(find_table_errors([VALID_ROW], resources.lexicon)) == []
    [message] = find_table_errors([VALID_ROW._replace(**changes)], resources.lexicon)
    assert error in message


def test_validation_names_a_kanji_that_is_its_own_substitute(resources):
    table = {"待": KanjiSubstitutes("持侍", "持待"), "験": KanjiSubstitutes("険検", "試")}
    assert [error[0] for error in find_kanji_errors(table, resources.lexicon)] == ["待"]


def test_several_senses_need_cues(resources):
    errors = list(find_table_errors([VALID_ROW._replace(cues="靴"), VALID_ROW], resources.lexicon))
    assert [error.partition(": ")[2] for error in errors] == [
        "the key has several rows, so each needs a cue that is in the lexicon"
    ]


@pytest.mark.parametrize(("word", "level"), [("りんご", "N5"), ("ごみ箱", "N5"), ("母", "N5"), ("日本語", "N5")])
def test_everyday_words_have_an_easy_level(resources, word, level):
    assert resources.lexicon.find(word).level == level
