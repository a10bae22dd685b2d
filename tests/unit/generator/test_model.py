from collections import Counter

from generator.model import Blank, Furigana, Ruby, Underline
from tests.support.banks import make_question


def test_the_key_is_at_each_index_about_equally_often():
    index_counts = Counter(
        [option.text for option in make_question(id=f"q{index}").options].index("飲みました") for index in range(400)
    )
    assert sorted(index_counts) == [0, 1, 2, 3]
    assert min(index_counts.values()) > 70


def test_a_replacement_takes_the_distractors_index():
    swapped = make_question(also_accepted=("着ました",)).with_option("着ました", make_question().spares[1])
    assert [choice.text for choice in swapped.distractors] == ["洗いました", "消しました", "書きました"]
    assert [choice.text for choice in swapped.spares] == ["歌いました", "着ました"]
    assert swapped.also_accepted == ()


def test_the_stem_is_a_sequence_of_segments():
    with_ruby = make_question(before="水を", before_furigana=(Furigana(0, 1, "みず"),))
    assert [part for part in with_ruby.stem if part] == [Ruby("水", "みず"), "を", Blank(), "。"]
    assert Underline(("飲む",)) in make_question(focus="飲む").stem
