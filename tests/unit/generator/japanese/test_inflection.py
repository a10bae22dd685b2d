from collections import defaultdict

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from generator.japanese.inflection import detect_form
from generator.japanese.parts_of_speech import Conjugation

CONJUGATIONS = {
    **dict.fromkeys(["書く", "読む", "泳ぐ", "買う", "話す", "待つ", "死ぬ", "帰る"], Conjugation.GODAN),
    **dict.fromkeys(["食べる", "見る"], Conjugation.ICHIDAN),
    **dict.fromkeys(["来る", "くる"], Conjugation.KURU),
    **dict.fromkeys(["高い", "ない"], Conjugation.ADJECTIVE),
    **dict.fromkeys(["いい", "良い"], Conjugation.II),
    "行く": Conjugation.IKU,
    "問う": Conjugation.TOU,
    "ある": Conjugation.ARU,
    "くださる": Conjugation.KUDASARU,
    "くれる": Conjugation.KURERU,
    "する": Conjugation.SURU,
    "愛する": Conjugation.BOUND_SURU,
}
CHAINS = [
    *(
        (text, "書く")
        for text in "書かせられたくなかった 書いています 書かされた 書けません 書けば 書こう 書かずに".split()
    ),
    *(
        (text, "書く")
        for text in "書いちゃう 書いとく 書きながら お書きになる 書け 書かれている 書かない 書くな".split()
    ),
    *((text, "高い") for text in "高くなかった 高ければ 高そうだ 高いです".split()),
]


@pytest.mark.parametrize(
    ("inflected", "lemma", "other", "expected"),
    [
        ("食べさせられたくなかった", "食べる", "書く", "書かせられたくなかった"),
        ("読んでいます", "読む", "待つ", "待っています"),
        ("書いた", "書く", "泳ぐ", "泳いだ"),
        ("書いたら", "書く", "行く", "行ったら"),
        ("書いて", "書く", "問う", "問うて"),
        ("食べたい", "食べる", "読む", "読みたい"),
        ("食べたり", "食べる", "読む", "読んだり"),
        ("食べながら", "食べる", "買う", "買いながら"),
        ("食べなさい", "食べる", "買う", "買いなさい"),
        ("食べないで", "食べる", "買う", "買わないで"),
        ("食べれば", "食べる", "くる", "くれば"),
        ("食べられる", "食べる", "する", "される"),
        ("見れる", "見る", "書く", "書ける"),
        ("見ちゃった", "見る", "死ぬ", "死んじゃった"),
        ("話せません", "話す", "見る", "見られません"),
        ("話しましょう", "話す", "くださる", "くださいましょう"),
        ("話したい", "話す", "帰る", "帰りたい"),
        ("話して", "話す", "帰る", "帰って"),
        ("書かず", "書く", "する", "せず"),
        ("書かない", "書く", "くる", "こない"),
        ("書こう", "書く", "来る", "来よう"),
        ("帰ろ", "帰る", "食べる", "食べよ"),
        ("書け", "書く", "くれる", "くれ"),
        ("書け", "書く", "来る", "来い"),
        ("できます", "する", "読む", "読めます"),
        ("高くなかった", "高い", "いい", "よくなかった"),
        ("高そう", "高い", "良い", "良さそう"),
        ("なさそう", "ない", "高い", "高そう"),
        ("よければ", "いい", "高い", "高ければ"),
        ("書かなかった", "書く", "ある", "なかった"),
        ("お待ちください", "待つ", "読む", "お読みください"),
        ("書かない", "書く", "愛する", None),
        ("書いた", "書く", "高い", None),
    ],
)
def test_detected_form_applies_to_another_word(inflected, lemma, other, expected):
    assert detect_form(inflected, lemma, CONJUGATIONS[lemma]).apply(other, CONJUGATIONS[other]) == expected


def test_form_of_another_word_is_not_detected():
    assert detect_form("読んだ", "書く", Conjugation.GODAN) is None


@given(st.sampled_from(sorted(CONJUGATIONS)), st.sampled_from(sorted(CONJUGATIONS)), st.sampled_from(CHAINS))
def test_apply_and_detect_round_trip(lemma, other, chain):
    form = detect_form(chain[0], chain[1], CONJUGATIONS[chain[1]])
    inflected = form.apply(lemma, CONJUGATIONS[lemma])
    assume(inflected)
    detected_form = detect_form(inflected, lemma, CONJUGATIONS[lemma])
    assert detected_form.apply(lemma, CONJUGATIONS[lemma]) == inflected
    if CONJUGATIONS[lemma] is Conjugation.GODAN and lemma != "話す":  # otherwise two stem forms can be identical
        assert detected_form.apply(other, CONJUGATIONS[other]) == form.apply(other, CONJUGATIONS[other])


def test_j_unimorph_forms_are_reproduced(test_data, resources):
    """Each form must result from applying a `Form` that was detected on another verb with the same features."""
    lines = (test_data / "labelled/j_unimorph.tsv").read_text(encoding="utf-8").splitlines()
    # Forms that keep the stem: 召し上がる for 食べる and なさる for する are other words. For ある the
    # data has forms that do not exist (有らない).
    stems = {"する": ("し", "す", "させ", "され", "さし", "ささ", "さす", "でき")}
    rows = [
        (lemma, text, features)
        for lemma, text, features in (line.split("\t") for line in lines)
        if lemma not in ("ある", "有る") and text.startswith(stems.get(lemma, (lemma[:-1], "お" + lemma[:-1])))
    ]

    def get_conjugations(lemma):
        return {entry.conjugation for entry in resources.lexicon.find_by_form(lemma) if entry.conjugation}

    lemmas_by_form = defaultdict(lambda: defaultdict(set))
    for lemma, text, features in rows:
        for conjugation in get_conjugations(lemma):
            if form := detect_form(text, lemma, conjugation):
                lemmas_by_form[features][form].add(lemma)
    missed = [
        text
        for lemma, text, features in rows
        if not any(
            form.apply(lemma, conjugation) == text
            for form, verbs in lemmas_by_form[features].items()
            if verbs != {lemma}
            for conjugation in get_conjugations(lemma)
        )
    ]
    print(f"{len(rows) - len(missed)} of {len(rows)}; missed:", *missed)
    assert len(rows) > 10_000
    assert len(missed) / len(rows) <= 0.005
