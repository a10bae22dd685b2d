from generator.lexicon.meaning import is_synonym_pair, is_variant_pair


def test_words_with_the_same_reading_are_variants(resources):
    find = resources.lexicon.find
    assert is_variant_pair(find("早い"), find("速い"))
    assert not is_variant_pair(find("早い"), find("遅い"))


def test_words_that_share_a_gloss_are_synonyms(resources):
    find = resources.lexicon.find
    assert is_synonym_pair(find("車"), find("自動車"))
    assert not is_synonym_pair(find("車"), find("電車"))
