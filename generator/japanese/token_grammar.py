"""Grammatical rules over UniDic's tags, for one token or two adjacent tokens."""

from generator.japanese.parts_of_speech import SURU_LEMMAS, PartOfSpeech
from generator.japanese.tokenizer import Token

# By UniDic's first two tags, else by its first.
_PARTS_OF_SPEECH = {
    ("名詞", "固有名詞"): PartOfSpeech.NAME,
    ("名詞", "数詞"): PartOfSpeech.NUMBER,
    ("名詞", "助動詞語幹"): PartOfSpeech.AUXILIARY,
    ("形状詞", "助動詞語幹"): PartOfSpeech.AUXILIARY,
    ("名詞",): PartOfSpeech.NOUN,
    ("動詞",): PartOfSpeech.VERB,
    ("形容詞",): PartOfSpeech.I_ADJECTIVE,
    ("形状詞",): PartOfSpeech.NA_ADJECTIVE,
    ("副詞",): PartOfSpeech.ADVERB,
    ("代名詞",): PartOfSpeech.PRONOUN,
    ("連体詞",): PartOfSpeech.PRENOMINAL,
    ("接続詞",): PartOfSpeech.CONJUNCTION,
    ("感動詞",): PartOfSpeech.EXPRESSION,
    ("接頭辞",): PartOfSpeech.AFFIX,
    ("接尾辞",): PartOfSpeech.AFFIX,
    ("助詞",): PartOfSpeech.PARTICLE,
    ("助動詞",): PartOfSpeech.AUXILIARY,
}
_INFLECTIONAL_PARTICLES = {"て", "ば", "たり", "ながら", "つつ"}
_FREE_AUXILIARIES = {"だ", "です", "らしい", "べし", "まい"}  # they follow a complete word
# The kana before the る of a potential form, followed by the ending of its godan verb.
_POTENTIAL_ENDING_PAIRS = {"えう", "けく", "げぐ", "せす", "てつ", "ねぬ", "べぶ", "めむ"}


def get_part_of_speech(token: Token) -> PartOfSpeech:
    return _PARTS_OF_SPEECH.get(token.pos_tags[:2]) or _PARTS_OF_SPEECH.get(token.pos_tags[:1], PartOfSpeech.SYMBOL)


def normalize_verb(token: Token) -> str:
    """Return the basic dictionary form of a verb: 話す where UniDic gives 話せる, and 感じる where it gives 感ずる."""
    if token.dictionary_form.endswith("ずる") and not token.surface.endswith(("ずる", "ずれ")):
        return token.dictionary_form[:-2] + "じる"
    ending_pair = token.dictionary_form[-2:-1] + token.lemma[-1]
    if ending_pair in _POTENTIAL_ENDING_PAIRS:
        return token.dictionary_form[:-2] + token.lemma[-1]
    if ending_pair == "れる" and not token.lemma.endswith("れる"):
        return token.dictionary_form[:-2] + "る"
    return token.dictionary_form


def can_be_counter(token: Token) -> bool:
    return token.pos_tags[0] == "接尾辞" or "助数詞" in token.pos_tags[2]


def is_subsidiary(previous: Token, token: Token) -> bool:
    """Return whether the verb or adjective `token` is an auxiliary of `previous`: 読んでいる, 勉強する, 食べすぎる."""
    if token.pos_tags[1] != "非自立可能":
        return False
    if previous.pos_tags[1] == "接続助詞":
        return previous.lemma == "て"
    if token.lemma in SURU_LEMMAS:
        return previous.pos_tags[0] in ("名詞", "接尾辞", "動詞") and previous.pos_tags[2] != "副詞可能"
    return previous.pos_tags[0] == "動詞" and previous.form.startswith("連用形")


def is_inflectional_ending(previous: Token, token: Token) -> bool:
    """Return whether `token` continues the inflected word that ends in `previous`."""
    if previous.pos_tags[0] == "助詞":
        return False
    match token.pos_tags[0]:
        case "助動詞":
            return token.lemma not in _FREE_AUXILIARIES or (previous.surface, token.surface) == ("ん", "でし")
        case "助詞":
            return token.lemma in _INFLECTIONAL_PARTICLES
        case "形容詞":
            return token.lemma == "無い" and previous.surface.endswith("く") and previous.form.startswith("連用形")
        case "形状詞":
            return token.pos_tags[1] == "助動詞語幹" and previous.form.startswith(("連用形", "語幹"))
    return False
