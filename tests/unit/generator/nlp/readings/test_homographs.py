from generator.nlp.readings.homographs import collect_spellings


def test_other_spellings_are_inflected_like_the_word(resources):
    [word] = resources.segmenter.segment("暖かかった")
    assert {"温かかった", "あたたかかった"} <= collect_spellings(word, resources.lexicon)
