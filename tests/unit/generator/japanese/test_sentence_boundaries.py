from generator.japanese.sentence_boundaries import find_enclosing_sentence, find_sentence_spans, split_at_terminators

TEXT = "「はい。」と言った。 本当！？"


def test_sentence_spans_keep_quotations_whole_and_omit_trailing_whitespace():
    assert [TEXT[start:end] for start, end in find_sentence_spans(TEXT)] == ["「はい。」と言った。", "本当！？"]


def test_no_sentence_ends_at_an_unbreakable_offset():
    assert find_sentence_spans("雨だ。傘だ。", {3}) == [(0, 6)]


def test_splitting_at_terminators_ignores_brackets():
    assert split_at_terminators(TEXT) == ["「はい。」", "と言った。", " 本当！？"]


def test_the_enclosing_sentence_is_bounded_by_terminators_and_line_breaks():
    assert find_enclosing_sentence("題\n雨が降る。傘だ。", 4, 6) == (2, 7)
