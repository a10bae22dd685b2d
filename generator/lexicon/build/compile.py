"""Compilation of the lexicon. It runs at setup, because the sources are share-alike and are not shipped."""

import math
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import spacy
import sudachipy
import wordfreq
from tqdm import tqdm

from generator.japanese.parts_of_speech import Conjugation, PartOfSpeech
from generator.japanese.script import extract_kanji
from generator.japanese.tokenizer import Tokenizer
from generator.lexicon.build import jmdict, kanjidic, levels
from generator.lexicon.entry import Entry, Flag
from generator.lexicon.store import VECTORS_FILE, WORDS_FILE

_SCHEMA = """
CREATE TABLE entry (id INTEGER PRIMARY KEY, teachable INTEGER, vector INTEGER, frequency REAL, data BLOB NOT NULL);
CREATE INDEX teachable ON entry (teachable);
CREATE INDEX by_vector ON entry (vector, frequency);
CREATE TABLE kanji (literal TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE form (text TEXT, entry INTEGER, PRIMARY KEY (text, entry)) WITHOUT ROWID;
"""
_E_ROW_TO_U_ROW = str.maketrans("えけげせてねべめれ", "うくぐすつぬぶむる")
_FUNCTION_WORD_TAGS = {"接頭辞", "助詞", "助動詞"}
# The Sudachi tags that confirm each part of speech.
_CONFIRMING_TAGS = {
    PartOfSpeech.NOUN: {"名詞", "代名詞"},
    PartOfSpeech.CONJUNCTION: {"接続詞", "副詞"},
    PartOfSpeech.ADVERB: {"副詞", "副詞可能", "形状詞", "接続詞"},
    PartOfSpeech.NA_ADJECTIVE: {"形状詞", "形状詞可能", "サ変形状詞可能"},
    PartOfSpeech.TAKES_SURU: {"サ変可能", "サ変形状詞可能", "副詞", "形状詞"},
}


def build_lexicon(output_directory: Path) -> None:
    """Write `WORDS_FILE` and `VECTORS_FILE` to `output_directory`."""
    base_entries = list(tqdm(jmdict.read_entries(), "Reading the dictionary", unit=" words"))
    listed_levels = levels.read_listed_levels(base_entries)
    relative_frequencies = wordfreq.get_frequency_dict("ja")
    annotator = _GinzaAnnotator()
    annotator.save_vectors(output_directory / VECTORS_FILE)

    with closing(sqlite3.connect(output_directory / WORDS_FILE)) as database, database:
        database.executescript(_SCHEMA)
        for kanji in tqdm(kanjidic.read_kanji(), "Compiling the kanji", unit=" kanji"):
            database.execute("INSERT INTO kanji VALUES (?, ?)", (kanji.literal, msgspec.msgpack.encode(kanji)))
        for base_entry in tqdm(base_entries, "Compiling the lexicon", unit=" words"):
            relative_frequency = relative_frequencies.get(base_entry.lemma)
            zipf_frequency = round(math.log10(relative_frequency) + 9, 2) if relative_frequency else 0.0
            is_listed = base_entry.id in listed_levels
            is_name = not is_listed and annotator.is_name(base_entry)
            entry = replace(
                base_entry,
                level=listed_levels.get(base_entry.id) or levels.estimate_level(base_entry, zipf_frequency),
                listed=is_listed,
                frequency=zipf_frequency,
                vector=annotator.find_vector_row(base_entry),
                doubtful_classes=annotator.find_unconfirmed_classes(base_entry),
                flags=base_entry.flags | {Flag.NAME} if is_name else base_entry.flags,
            )
            _insert_entry(database, entry)


def _insert_entry(database: sqlite3.Connection, entry: Entry) -> None:
    # Among the entries that share a vector, the one with the highest `frequency` column represents it.
    ranking_frequency = entry.frequency + 1 if entry.common else entry.frequency
    database.execute(
        "INSERT INTO entry VALUES (?, ?, ?, ?, ?)",
        (entry.id, _is_teachable(entry), entry.vector, ranking_frequency, msgspec.msgpack.encode(entry)),
    )
    database.executemany("INSERT INTO form VALUES (?, ?)", ((form, entry.id) for form in set(entry.forms)))


def _is_teachable(entry: Entry) -> bool:
    if entry.flags or not entry.classes:
        return False
    is_noun = entry.classes[0] is PartOfSpeech.NOUN
    if entry.listed:  # the N1 list contains rare words such as 吝嗇 and 節倹
        return entry.level != "N1" or entry.common or entry.frequency >= 3.0
    if entry.basic and (entry.frequency >= 3.1 or not is_noun):
        return True
    # The frequency of a short noun mostly counts its occurrences as a fragment: 誌, 分け, パー.
    min_kanji_count = 2 if is_noun else 1
    return entry.common and entry.frequency >= 3.6 and len(extract_kanji(entry.lemma)) >= min_kanji_count


class _GinzaAnnotator:
    """Cross-checks entries against GiNZA's tokenizer (Sudachi) and maps them to its chiVe vectors."""

    def __init__(self) -> None:
        self._vectors = spacy.load("ja_ginza", enable=["tok2vec"]).vocab.vectors
        self._sudachi = sudachipy.Dictionary().create()
        self._tokenizer = Tokenizer()

    def save_vectors(self, path: Path) -> None:
        """Save the vector table to `path`, with each row normalized to unit length."""
        table = np.asarray(self._vectors.data)
        np.save(path, table / np.linalg.norm(table, axis=1, keepdims=True))

    def is_name(self, entry: Entry) -> bool:
        return entry.common and self._sudachi.tokenize(entry.lemma)[0].part_of_speech()[1] == "固有名詞"

    def find_unconfirmed_classes(self, entry: Entry) -> frozenset[PartOfSpeech]:
        """Return the parts of speech of `entry` that Sudachi's tags do not support."""
        morphemes = self._sudachi.tokenize(entry.lemma)
        tags = morphemes[0].part_of_speech()
        if len(morphemes) == 1:
            checked_classes = set(entry.classes) & _CONFIRMING_TAGS.keys()
            return frozenset(pos for pos in checked_classes if _CONFIRMING_TAGS[pos].isdisjoint(tags))

        # A lemma of several morphemes has no single tag, so only clear contradictions count.
        unconfirmed_classes = set()
        if tags[0] == "動詞":  # おいて
            unconfirmed_classes.add(PartOfSpeech.CONJUNCTION)
        if PartOfSpeech.I_ADJECTIVE in entry.classes:  # おめでたい
            unconfirmed_classes.add(PartOfSpeech.NOUN)
        return frozenset(unconfirmed_classes)

    def find_vector_row(self, entry: Entry) -> int | None:
        rows = (self._vectors.find(key=key) for key in self._iter_vector_keys(entry))
        return next((int(row) for row in rows if row >= 0), None)

    def _iter_vector_keys(self, entry: Entry) -> Iterator[str]:
        """Yield the keys under which the vector table may store `entry`, the most reliable first.

        The keys are Sudachi's normalized forms at the time of training: やはり is stored under 矢張り.
        """
        for form in (*entry.spellings[:1], entry.lemma):  # a word in kana may be normalized to a homophone
            morphemes = self._sudachi.tokenize(form)
            if len(morphemes) == 1:
                yield morphemes[0].normalized_form()
            yield form
        if not entry.common:
            return

        tokens = self._tokenizer.tokenize(entry.lemma)
        content_tokens = [token for token in tokens if token.pos_tags[0] not in _FUNCTION_WORD_TAGS]
        if len(content_tokens) == 1:  # 撮る is stored under UniDic's lemma 取る, and お茶 under 茶
            yield content_tokens[0].lemma
        yield from entry.spellings[1:]
        yield entry.lemma.lstrip("おご")
        if entry.conjugation is Conjugation.ICHIDAN:  # 育てる was normalized as a form of 育つ
            yield entry.lemma[:-2] + entry.lemma[-2].translate(_E_ROW_TO_U_ROW)
