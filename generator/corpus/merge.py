"""Merging the shards' counts, out of core, into an SQLite file that needs no loading."""

import math
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import duckdb
from tqdm import tqdm

from generator.corpus.shards import load_rows
from generator.corpus.statistics import ANY_CHARACTER, STATISTICS_FILE

_PAPER_SENTENCE_COUNT = 25_400_000
_MAX_PAIR_COUNT = 300  # per term and part of speech, by PMI and by PMI²
_MAX_EXAMPLE_COUNT = 30  # per word: the easiest, and among those the closest to the preferred length
_PREFERRED_EXAMPLE_LENGTH = 22
_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE corpus (sentences INTEGER, parsed INTEGER, credit TEXT);
CREATE TABLE example (entry INTEGER, rank INTEGER, text TEXT, PRIMARY KEY (entry, rank)) WITHOUT ROWID;
CREATE INDEX by_text ON example (text);
CREATE TABLE vocabulary (entry INTEGER, class TEXT, count INTEGER, PRIMARY KEY (entry, class)) WITHOUT ROWID;
CREATE TABLE spelling (
    character TEXT, class TEXT, count INTEGER, entry INTEGER, PRIMARY KEY (character, class, count, entry)
) WITHOUT ROWID;
CREATE TABLE pair (
    term TEXT, class TEXT, entry INTEGER, pmi REAL, pmi2 REAL, PRIMARY KEY (term, class, entry)
) WITHOUT ROWID;
CREATE TABLE fact (kind TEXT, text TEXT, count INTEGER, PRIMARY KEY (kind, text)) WITHOUT ROWID;
"""


def scale_min_count(paper_min_count: int, sentence_count: int) -> int:
    """Return the paper's count threshold `paper_min_count`, scaled to a corpus of `sentence_count` sentences.

    A threshold of 5 would leave few trigrams in 12,000 sentences. Scaled by the fourth root, it is 1 at that size and
    grows slowly, as random co-occurrences do.
    """
    return max(1, round(paper_min_count * math.pow(sentence_count / _PAPER_SENTENCE_COUNT, 0.25)))


def merge_shards(
    output_directory: Path,
    shard_directories: list[Path],
    sentence_count: int,
    parsed_count: int,
    credit: str,
    web_ngrams: Iterable[tuple[str, int]],
) -> None:
    temp_path = output_directory / "scratch.duckdb"
    with (
        duckdb.connect(temp_path, config={"memory_limit": "1GB", "preserve_insertion_order": False}) as counts,
        closing(sqlite3.connect(output_directory / STATISTICS_FILE)) as statistics,
    ):
        for name in ("vocabulary", "term", "pair", "fact", "example"):
            counts.read_parquet([str(shard / f"{name}.parquet") for shard in shard_directories]).create_view(
                f"{name}_parts"
            )
        load_rows(counts, "web", {"text": "TEXT", "n": "BIGINT"}, web_ngrams, output_directory / "rows.tsv")
        counts.execute(
            "CREATE TABLE words AS SELECT entry, lemma, class, sum(n) AS n FROM vocabulary_parts GROUP BY ALL"
        )
        statistics.executescript(_SCHEMA)
        statistics.execute("INSERT INTO corpus VALUES (?, ?, ?)", (sentence_count, parsed_count, credit))
        for table, query in tqdm(
            _build_queries(sentence_count, parsed_count).items(), "Merging the counts", unit=" tables"
        ):
            result = counts.execute(query)
            while rows := result.fetchmany(50_000):
                statistics.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
        statistics.commit()
    temp_path.unlink()


def _build_queries(sentence_count: int, parsed_count: int) -> dict[str, str]:
    """Return the query that fills each table. Rows are in primary key order, so that SQLite only appends."""
    min_pair_count = max(2, scale_min_count(5, sentence_count))  # PMI from one co-occurrence is noise
    min_dependency_count = scale_min_count(3, parsed_count)
    min_trigram_count = scale_min_count(5, sentence_count)
    return {
        "vocabulary": "SELECT entry, class, n FROM words ORDER BY ALL",
        "spelling": f"""
            SELECT unnest(list_distinct(list_append(string_split(lemma, ''), '{ANY_CHARACTER}'))), class, n, entry
            FROM words ORDER BY ALL""",
        "example": f"""
            SELECT entry, unnest(range(len(texts))), unnest(texts) FROM (
                SELECT entry, min_by(
                    text, (hardness, abs(length(text) - {_PREFERRED_EXAMPLE_LENGTH}), text), {_MAX_EXAMPLE_COUNT}
                ) AS texts
                FROM example_parts GROUP BY entry
            ) ORDER BY ALL""",
        "pair": f"""
            WITH pairs AS (
                SELECT term, class, entry, sum(n)::DOUBLE AS together FROM pair_parts GROUP BY ALL
                HAVING together >= {min_pair_count}
            ), terms AS (SELECT term, sum(n) AS n FROM term_parts GROUP BY ALL)
            SELECT term, class, entry, ln(together * {sentence_count} / terms.n / words.n) AS pmi,
                   ln(together * together / terms.n / words.n) AS pmi2
            FROM pairs JOIN terms USING (term) JOIN words USING (entry, class)
            QUALIFY least(row_number() OVER (PARTITION BY term, class ORDER BY pmi DESC, entry),
                          row_number() OVER (PARTITION BY term, class ORDER BY pmi2 DESC, entry)) <= {_MAX_PAIR_COUNT}
            ORDER BY ALL""",
        "fact": f"""
            SELECT kind, text, sum(n) AS total FROM (FROM fact_parts UNION ALL SELECT 'ngram', text, n FROM web)
            GROUP BY ALL HAVING total >= if(kind = 'dependency', {min_dependency_count}, {min_trigram_count})
            ORDER BY ALL""",
    }
