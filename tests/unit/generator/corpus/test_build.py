import bz2
import gzip
import importlib
import json
import lzma
import math
from collections import Counter

import pytest

from generator.corpus import sources
from generator.corpus.build import CorpusBuild, CorpusSpec
from generator.corpus.merge import scale_min_count
from generator.corpus.ngrams import SENTENCE_BOUNDARY
from generator.corpus.statistics import CorpusStatistics
from generator.corpus.vectors import CorpusVectors
from generator.errors import InputError
from generator.japanese.parts_of_speech import PartOfSpeech

CORPUS = ["その猫が魚を食べた。", "あの猫は魚を見るよ。", "その犬が肉を食べます。", "あの猫はもう寝た。"]


def build_statistics(directory, resources, lines=CORPUS, **spec):
    build = CorpusBuild(directory / "work")
    build.split_into_shards(lambda _: lines)
    for shard in build.list_uncounted_shards():
        build.count_shard(shard, resources.segmenter, resources.parse_dependencies)
    build.finish(directory, CorpusSpec(files=(), **spec), resources.lexicon)
    return CorpusStatistics(directory)


@pytest.fixture(scope="module")
def statistics(tmp_path_factory, resources):
    return build_statistics(tmp_path_factory.mktemp("statistics"), resources)


def test_pmi_matches_a_manual_calculation(statistics, resources):
    # 猫 is in 3 of 4 sentences, 魚 in 2, both in 2. Pairs that co-occur once are dropped.
    fish_id = resources.lexicon.find("魚", reading="さかな").id
    for squared, expected in ((False, (2 / 4) / (3 / 4 * 2 / 4)), (True, (2 / 4) ** 2 / (3 / 4 * 2 / 4))):
        assert statistics.find_associations("猫", PartOfSpeech.NOUN, squared=squared) == [
            (fish_id, pytest.approx(math.log(expected)))
        ]


def test_trigrams_skip_particles_and_dependencies_join_lemmas(statistics):
    assert statistics.count_trigram("魚", "食べる", SENTENCE_BOUNDARY) == 1
    assert statistics.count_trigram("魚", "寝る", SENTENCE_BOUNDARY) == 0
    assert statistics.count_dependency("obj", "食べる", "肉") == 1
    assert statistics.count_dependency("obj", "見る", "肉") == 0


def test_count_thresholds_scale_with_the_corpus_size():
    assert [scale_min_count(5, size) for size in (12_000, 600_000, 25_400_000)] == [1, 2, 5]


def test_web_ngrams_with_a_count_below_100_are_dropped(tmp_path, resources):
    (tmp_path / "3gm-0000.xz").write_bytes(lzma.compress("水 を 飲み\t250\n水 を 着\t99\n".encode()))
    statistics = build_statistics(tmp_path, resources, ngrams=(tmp_path / "3gm-0000.xz",))
    assert statistics.count_ngram("水を飲み") == 250
    assert statistics.count_ngram("水を着") == 0
    assert statistics.count_ngram("魚を食べ") == 1


@pytest.mark.parametrize(
    ("name", "compress", "text"),
    [
        ("a.txt", bytes, "\ufeff" + "".join(CORPUS[:2]) + "\r\n"),
        ("a.tsv.bz2", bz2.compress, f"1\tjpn\t{CORPUS[0]}\n2\teng\tA cat.\n3\tjpn\t{CORPUS[1]}"),
        (
            "wiki_00.gz",
            gzip.compress,
            f'<doc id="1" title="猫についての長い題名">\n猫\n{CORPUS[0]}{CORPUS[1]}\n</doc>',
        ),
        ("wiki_00.xz", lzma.compress, json.dumps({"id": "1", "text": "\n".join(CORPUS[:2])})),
    ],
)
def test_each_source_format_gives_the_same_sentences(tmp_path, name, compress, text):
    (tmp_path / name).write_bytes(compress(text.encode()))
    assert list(sources.iter_sentences(sources.iter_lines(tmp_path / name, Counter()), Counter())) == CORPUS[:2]


def test_skipped_lines_are_counted_by_reason(tmp_path):
    lines = ["短い。", "あ" * 301, "This is mostly English です。", '{"text": ', CORPUS[0]]
    (tmp_path / "a.txt").write_bytes("\n".join(lines).encode() + b"\n\x82\xa0")
    skipped_counts = Counter()
    assert (
        list(sources.iter_sentences(sources.iter_lines(tmp_path / "a.txt", skipped_counts), skipped_counts))
        == CORPUS[:1]
    )
    assert skipped_counts == {
        "sentences too short or too long": 2,
        "sentences with too little Japanese": 1,
        "lines of broken JSON": 1,
        "lines that are not UTF-8": 1,
    }


def test_a_damaged_file_is_reported_by_name(tmp_path):
    (tmp_path / "a.xz").write_bytes(lzma.compress("猫".encode())[:-9])
    with pytest.raises(InputError, match=r"a\.xz is damaged"):
        list(sources.iter_lines(tmp_path / "a.xz", Counter()))


@pytest.fixture
def training():
    pytest.importorskip("gensim", reason="gensim is not built: `make gensim` does that")
    return importlib.import_module("generator.corpus.training")


@pytest.mark.usefixtures("training")
@pytest.mark.parametrize("kind", ["word2vec", "fasttext"])
def test_trained_vectors_have_inflected_words_and_no_particles(tmp_path, resources, kind):
    vectors = build_statistics(tmp_path, resources, CORPUS * 5, train=kind).vectors
    neighbours = dict(vectors.find_neighbours(["食べた"], 100_000))
    assert "猫" in neighbours
    assert "を" not in neighbours or kind == "fasttext"
    assert ("電車" in neighbours) == (kind == "fasttext")  # derived from character n-grams


def test_word2vec_text_vectors_are_imported(tmp_path, training):
    (tmp_path / "own.vec").write_text("3 2\n猫 1 0\n犬 3 4\n机 0 -1\n", encoding="utf-8")
    training.import_vectors(tmp_path, tmp_path / "own.vec", [])
    assert CorpusVectors(tmp_path).find_neighbours(["ねこ", "猫"], 1) == [("犬", pytest.approx(0.6))]


def test_a_fasttext_model_is_imported(tmp_path, training):
    from gensim.models.fasttext import FastText, save_facebook_model

    save_facebook_model(FastText([["猫", "子犬"]], vector_size=4, min_count=1, bucket=50), str(tmp_path / "cc.bin"))
    training.import_vectors(tmp_path, tmp_path / "cc.bin", ["子猫"])
    assert {word for word, _ in CorpusVectors(tmp_path).find_neighbours(["子猫"], 5)} == {"猫", "子犬"}
