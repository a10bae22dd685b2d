"""Counting one shard of a corpus. Any machine with access to the build directory can do this."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from generator.corpus.classroom import rate_sentence_difficulty
from generator.corpus.ngrams import SENTENCE_BOUNDARY, get_lemma_sequence, iter_token_trigrams
from generator.japanese.parts_of_speech import CONTENT_CLASSES, FUNCTION_CLASSES, PartOfSpeech
from generator.nlp.segmenter import Word, WordSegmenter

if TYPE_CHECKING:  # spaCy takes seconds to import
    from generator.nlp.dependencies import Dependency

TRAINING_TEXT = "particle-free.txt"

type Parse = Callable[[Sequence[Sequence[Word]]], Iterable[list[Dependency]]]

# Words and terms are counted once per sentence. A term is a word's lemma or its inflected surface form.
# The names of tables and columns are stored in the shards of interrupted builds.
_COUNT_QUERIES = {
    "vocabulary": "SELECT entry, lemma, class, count(DISTINCT sentence) AS n FROM words GROUP BY ALL",
    "term": "SELECT term, count(DISTINCT sentence) AS n FROM terms GROUP BY ALL",
    "pair": """SELECT term, entry, class, count(DISTINCT sentence) AS n FROM terms JOIN words USING (sentence)
               WHERE is_content AND words.lemma != terms.lemma GROUP BY ALL""",
    "example": "SELECT DISTINCT entry, text, hardness FROM examples JOIN words USING (sentence) WHERE is_content",
    "fact": "SELECT kind, text, count(*) AS n FROM facts GROUP BY ALL",
}
_COLUMNS = {
    "words": {"sentence": "INT", "entry": "INT", "lemma": "TEXT", "class": "TEXT", "is_content": "BOOL"},
    "terms": {"sentence": "INT", "term": "TEXT", "lemma": "TEXT"},
    "examples": {"sentence": "INT", "text": "TEXT", "hardness": "INT"},
    "facts": {"kind": "TEXT", "text": "TEXT"},
}


def count_shard(
    output_directory: Path, sentences: Sequence[str], segmenter: WordSegmenter, parse: Parse | None
) -> None:
    segmented_sentences = [segmenter.segment(sentence) for sentence in sentences]
    rows: dict[str, list[tuple[object, ...]]] = {table: [] for table in _COLUMNS}
    for index, words in enumerate(segmented_sentences):
        for word in words:
            is_content = word.part_of_speech in CONTENT_CLASSES
            if word.entry and word.part_of_speech not in FUNCTION_CLASSES:
                rows["words"].append((index, word.entry.id, word.lemma, word.part_of_speech, is_content))
            if word.entry and is_content:
                rows["terms"] += [(index, term, word.lemma) for term in {word.lemma, word.text}]
        if (difficulty := rate_sentence_difficulty(sentences[index], words)) is not None:
            rows["examples"].append((index, sentences[index], difficulty))
        lemmas = [SENTENCE_BOUNDARY, *get_lemma_sequence(words), SENTENCE_BOUNDARY]
        rows["facts"] += [
            ("trigram", " ".join(trigram)) for trigram in zip(lemmas, lemmas[1:], lemmas[2:], strict=False)
        ]
        rows["facts"] += [
            ("ngram", trigram) for trigram in iter_token_trigrams([token for word in words for token in word.tokens])
        ]
    if parse:
        for dependencies in parse(segmented_sentences):
            rows["facts"] += [
                ("dependency", f"{dependency.relation} {dependency.head.lemma} {dependency.child.lemma}")
                for dependency in dependencies
            ]

    lines = (
        " ".join(word.text for word in words if word.part_of_speech not in (PartOfSpeech.PARTICLE, PartOfSpeech.SYMBOL))
        for words in segmented_sentences
    )
    (output_directory / TRAINING_TEXT).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    with duckdb.connect(config={"threads": 1, "memory_limit": "500MB"}) as database:
        for table, columns in _COLUMNS.items():
            load_rows(database, table, columns, rows[table], output_directory / "rows.tsv")
        for name, query in _COUNT_QUERIES.items():
            database.sql(query).write_parquet(str(output_directory / f"{name}.parquet"), compression="zstd")


def load_rows(
    database: duckdb.DuckDBPyConnection,
    table: str,
    columns: dict[str, str],
    rows: Iterable[tuple[object, ...]],
    temp_path: Path,
) -> None:
    """Create `table` from `rows` through `temp_path`, because DuckDB reads a file much faster than Python rows."""
    with temp_path.open("w", encoding="utf-8") as file:
        file.writelines("\t".join(map(str, row)) + "\n" for row in rows)
    database.execute(
        f"CREATE TABLE {table} AS FROM read_csv($file, columns = $columns, delim = '\t', quote = '', escape = '',"
        " header = false, auto_detect = false)",
        {"file": str(temp_path), "columns": columns},
    )
    temp_path.unlink()
