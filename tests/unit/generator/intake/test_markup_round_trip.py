from generator.intake.markup import parse_markup


def test_a_reading_that_crosses_the_mark_leaves_no_notation_in_the_text(resources):
    sentence = parse_markup(1, "【日本】語（にほんご）を話（はな）す。", resources.lexicon)
    parsed_again = parse_markup(1, sentence.to_markup(sentence.marks[0]), resources.lexicon)
    assert (parsed_again.text, parsed_again.marks) == ("日本語を話す。", sentence.marks)
    assert [span.reading for span in parsed_again.furigana] == ["はな"]
