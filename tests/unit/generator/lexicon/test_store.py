import pytest

from generator.japanese.parts_of_speech import Conjugation


@pytest.mark.parametrize(("word", "level"), [("作る", "N5"), ("暖かい", "N5"), ("支度", "N4"), ("賛成", "N3")])
def test_irregularly_formatted_jlpt_rows_match_their_entries(resources, word, level):
    entry = resources.lexicon.find(word)
    assert (entry.level, entry.listed) == (level, True)


def test_common_unlisted_words_are_teachable_at_beginner_levels(resources):
    assert {"母", "顔"} <= {entry.lemma for entry in resources.lexicon.teachable if entry.level in ("N5", "N4")}


def test_names_and_upsetting_words_are_not_teachable(resources):
    excluded_entries = {resources.lexicon.find(lemma) for lemma in ("東京", "エロ", "自殺", "おっぱい")}
    assert None not in excluded_entries
    assert excluded_entries.isdisjoint(resources.lexicon.teachable)


def test_verbs_have_conjugation_and_transitivity(resources):
    find = resources.lexicon.find
    assert (find("帰る").conjugation, find("変える").conjugation) == (Conjugation.GODAN, Conjugation.ICHIDAN)
    assert (find("閉める").transitive, find("閉まる").transitive) == (True, False)


def test_related_words_have_a_higher_cosine(resources):
    find = resources.lexicon.find
    related_cosine, unrelated_cosine = resources.lexicon.compute_cosines(find("きれい"), [find("美しい"), find("会議")])
    assert related_cosine > 0.5 > unrelated_cosine
