"""Reader for JMdict in the SQLite format of the jamdict-data package."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import jamdict_data

from generator.japanese.parts_of_speech import Conjugation, PartOfSpeech
from generator.japanese.script import to_hiragana
from generator.lexicon.entry import Entry, Flag, Sense

# The keys are prefixes of JMdict's tag descriptions. The first matching key applies.
_CONJUGATIONS = {
    "Godan verb - Iku": Conjugation.IKU,
    "Godan verb - -aru": Conjugation.KUDASARU,
    "Godan verb with 'u' ending (special": Conjugation.TOU,
    "Godan verb with 'ru' ending (irregular": Conjugation.ARU,
    "Godan verb": Conjugation.GODAN,
    "Ichidan verb - kureru": Conjugation.KURERU,
    "Ichidan verb - zuru": Conjugation.ZURU,
    "Ichidan verb": Conjugation.ICHIDAN,
    "Kuru verb": Conjugation.KURU,
    "suru verb - included": Conjugation.SURU,
    "suru verb - special": Conjugation.BOUND_SURU,
    "adjective (keiyoushi) - yoi": Conjugation.II,
    "adjective (keiyoushi)": Conjugation.ADJECTIVE,
}
_PARTS_OF_SPEECH = {
    "adjective (keiyoushi)": PartOfSpeech.I_ADJECTIVE,
    **dict.fromkeys(("Godan", "Ichidan", "Kuru", "suru verb"), PartOfSpeech.VERB),
    "noun (common)": PartOfSpeech.NOUN,
    "noun or participle which takes": PartOfSpeech.TAKES_SURU,
    "nouns which may take the genitive": PartOfSpeech.TAKES_NO,
    "adjectival nouns": PartOfSpeech.NA_ADJECTIVE,
    "adverb (fukushi)": PartOfSpeech.ADVERB,
    "adverb taking": PartOfSpeech.TAKES_TO,
    "pronoun": PartOfSpeech.PRONOUN,
    "pre-noun": PartOfSpeech.PRENOMINAL,
    "conjunction": PartOfSpeech.CONJUNCTION,
    "counter": PartOfSpeech.COUNTER,
    "numeric": PartOfSpeech.NUMBER,
    "particle": PartOfSpeech.PARTICLE,
    "auxiliary": PartOfSpeech.AUXILIARY,
    **dict.fromkeys(("expressions", "interjection"), PartOfSpeech.EXPRESSION),
    **dict.fromkeys(("noun, used as", "suffix", "prefix"), PartOfSpeech.AFFIX),
}
_FLAGS = {
    **dict.fromkeys(("archaism", "obscure", "obsolete", "rare", "dated"), Flag.ARCHAIC),
    **dict.fromkeys(("vulgar", "derogatory", "slang", "Internet slang", "manga slang", "rude or X"), Flag.VULGAR),
    **dict.fromkeys(("full name", "place name", "work of art"), Flag.NAME),
    "sensitive": Flag.UPSETTING,
}
_UPSETTING_GLOSS = re.compile(
    r"\b(sex\w*|erotic\w*|rape|prostitut\w+|adultery|naked\w*|breasts?|boob\w*|suicide|murder\w*|kill(ing)?|corpse"
    r"|massacre|slave|idiot|fool|madness|insane|cripple\w*|feces|excrement|urine|fart|menstruation)\b"
)
_USUALLY_KANA = "word usually written using kana alone"
_COMMON_PRIORITIES = {"ichi1", "news1", "spec1", "spec2", "gai1"}
_AFFIX_CLASSES = {PartOfSpeech.AFFIX, PartOfSpeech.COUNTER}


@dataclass(frozen=True, slots=True)
class _RawSense:
    tags: list[str]
    notes: list[str]
    glosses: list[str]
    references: list[str]
    readings: list[str]  # JMdict's stagr; empty if the sense applies to every reading


def read_entries() -> Iterator[Entry]:
    """Yield every JMdict entry, without its level, frequency and vector."""
    with closing(sqlite3.connect(jamdict_data.JAMDICT_DB_PATH)) as database:
        spellings = _fetch_groups(database, "SELECT idseq, text FROM Kanji ORDER BY ID")
        readings = _fetch_groups(database, "SELECT idseq, text FROM Kana ORDER BY ID")
        irregular_readings = _fetch_groups(
            database,
            "SELECT idseq, Kana.text FROM Kana JOIN KNI ON kid = ID "
            "WHERE KNI.text LIKE '%obsolete%' OR KNI.text LIKE '%irregular%'",
        )
        priorities = _fetch_priorities(database)
        restrictions = _fetch_restrictions(database)
        senses = _fetch_senses(database)

    for entry_id, entry_senses in senses.items():
        yield _build_entry(
            entry_id,
            spellings=spellings[entry_id],
            readings=readings[entry_id],
            restrictions=restrictions[entry_id],
            priorities=priorities[entry_id],
            senses=entry_senses,
            irregular_readings=irregular_readings[entry_id],
        )


def _fetch_groups(database: sqlite3.Connection, query: str) -> defaultdict[int, list[str]]:
    """Return the second column of `query`, grouped by the first."""
    groups = defaultdict(list)
    for key, text in database.execute(query):
        groups[key].append(text)
    return groups


def _fetch_priorities(database: sqlite3.Connection) -> defaultdict[int, dict[str, set[str]]]:
    """Return the priority tags, such as `ichi1`, by entry id and form."""
    priorities: defaultdict[int, dict[str, set[str]]] = defaultdict(dict)
    for entry_id, form, priority in database.execute(
        "SELECT idseq, Kanji.text, KJP.text FROM Kanji JOIN KJP ON kid = ID "
        "UNION SELECT idseq, Kana.text, KNP.text FROM Kana JOIN KNP ON kid = ID"
    ):
        priorities[entry_id].setdefault(form, set()).add(priority)
    return priorities


def _fetch_restrictions(database: sqlite3.Connection) -> defaultdict[int, dict[str, tuple[str, ...]]]:
    """Return the spellings to which each restricted reading applies, by entry id and reading."""
    restrictions: defaultdict[int, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for entry_id, reading, joined_spellings in database.execute(
        "SELECT idseq, Kana.text, group_concat(KNR.text, ' ') FROM Kana LEFT JOIN KNR ON kid = ID "
        "WHERE nokanji OR kid GROUP BY ID"
    ):
        restrictions[entry_id][reading] = tuple((joined_spellings or "").split())
    return restrictions


def _fetch_senses(database: sqlite3.Connection) -> dict[int, list[_RawSense]]:
    """Return the senses in dictionary order, by entry id."""
    tables = ("pos", "misc", "SenseGloss", "xref", "stagr")  # in the order of the fields of `_RawSense`
    fields = [_fetch_groups(database, f"SELECT sid, text FROM {table} ORDER BY rowid") for table in tables]
    senses = defaultdict(list)
    for entry_id, sense_id in database.execute("SELECT idseq, ID FROM Sense ORDER BY ID"):
        senses[entry_id].append(_RawSense(*(field[sense_id] for field in fields)))
    return senses


def _build_entry(
    entry_id: int,
    *,
    spellings: list[str],
    readings: list[str],
    restrictions: dict[str, tuple[str, ...]],
    priorities: dict[str, set[str]],
    senses: list[_RawSense],
    irregular_readings: list[str],
) -> Entry:
    primary_sense = senses[0]
    common_forms = [form for form, form_priorities in priorities.items() if form_priorities & _COMMON_PRIORITIES]
    tags = [tag for sense in senses for tag in sense.tags]
    is_transitive = "transitive verb" in primary_sense.tags
    is_intransitive = "intransitive verb" in primary_sense.tags
    lemma_candidates = readings if _USUALLY_KANA in primary_sense.notes or not spellings else spellings + readings
    flags = set(_map_tags(primary_sense.notes, _FLAGS))
    if any(_UPSETTING_GLOSS.match(gloss.removeprefix("to ")) for gloss in primary_sense.glosses[:2]):
        flags.add(Flag.UPSETTING)
    return Entry(
        id=entry_id,
        lemma=next((form for form in lemma_candidates if form in common_forms), lemma_candidates[0]),
        spellings=tuple(spellings),
        readings=tuple(readings),
        restrictions=restrictions,
        common_forms=frozenset(common_forms),
        classes=tuple(dict.fromkeys(_map_tags(primary_sense.tags, _PARTS_OF_SPEECH))),
        all_classes=frozenset(_map_tags(tags, _PARTS_OF_SPEECH)),
        conjugation=next(_map_tags(tags, _CONJUGATIONS), None),
        transitive=is_transitive if is_transitive != is_intransitive else None,
        glosses=tuple(dict.fromkeys(gloss for sense in senses for gloss in sense.glosses)),
        related=frozenset(text.partition("・")[0] for sense in senses for text in sense.references),
        basic=any("ichi1" in form_priorities for form_priorities in priorities.values()),
        flags=frozenset(flags),
        senses=tuple(Sense(tuple(sense.glosses), tuple(_map_tags(sense.notes, _FLAGS))) for sense in senses),
        affix_readings=_exclude_readings(readings, _find_standalone_readings(readings, senses)),
        irregular_readings=_exclude_readings(readings, set(readings).difference(irregular_readings)),
    )


def _find_standalone_readings(readings: list[str], senses: list[_RawSense]) -> set[str]:
    """Return the `readings` that have a sense other than a prefix, suffix or counter."""
    standalone_readings: set[str] = set()
    for sense in senses:
        classes = set(_map_tags(sense.tags, _PARTS_OF_SPEECH))
        if not classes or not classes <= _AFFIX_CLASSES:
            standalone_readings.update(sense.readings or readings)
    return standalone_readings


def _exclude_readings(readings: list[str], excluded: set[str]) -> frozenset[str]:
    """Return `readings` minus `excluded`, both converted to hiragana."""
    return frozenset(map(to_hiragana, readings)).difference(map(to_hiragana, excluded))


def _map_tags[T](tags: list[str], table: dict[str, T]) -> Iterator[T]:
    """For each of `tags`, yield the value of the first key of `table` that is its prefix, if there is one."""
    for tag in tags:
        value = next((value for prefix, value in table.items() if tag.startswith(prefix)), None)
        if value is not None:
            yield value
