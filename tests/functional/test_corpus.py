import os
import signal
import subprocess
import sys

import pytest

from generator.corpus.build import CorpusSpec
from generator.corpus.sources import load_starter_sentences
from generator.errors import ResourceError
from generator.resources import Resources
from lti_app.jobs.tasks.corpus import build_corpus
from lti_app.settings import Settings
from tests.support.server import build_environment, run_anaume, wait_until


def test_a_killed_build_resumes_and_replaces_the_statistics_only_when_complete(tmp_path):
    corpus_path = tmp_path / "corpus.txt"
    home = tmp_path / "home"
    sentences = [sentence for sentence in load_starter_sentences() if len(sentence) >= 8 and sentence.count("。") == 1]
    corpus_path.write_bytes("\n".join(sentences[:6000]).encode() + b"\n\xff")
    arguments = ["corpus", "build", str(corpus_path), "--parse", "0", "--workers", "1"]
    resources = Resources(corpus=home / "corpus")
    starter_directory = resources.corpus_statistics.directory

    command = [sys.executable, "-m", "lti_app", *arguments]
    with subprocess.Popen(command, env=build_environment(home), start_new_session=True) as first_build:
        [counts_path] = wait_until(lambda: list(home.glob("corpus/work/*/counts/0")))
        os.killpg(first_build.pid, signal.SIGKILL)
    assert resources.corpus_statistics.directory == starter_directory
    # If this shard were counted again, the replacement text would appear in the statistics.
    (counts_path.parents[1] / "text/0.txt").write_text("空の断片だけがここにある。", encoding="utf-8")

    second_build = run_anaume(*arguments, home=home)
    assert second_build.returncode == 0, second_build.stderr.decode()
    assert "1 lines that are not UTF-8" in second_build.stderr.decode()
    assert 5900 < resources.corpus_statistics.sentence_count < 6200
    assert resources.corpus_statistics.count_ngram("空の断片") == 0
    assert not list(home.glob("corpus/work/*"))

    assert run_anaume("corpus", "reset", home=home).returncode == 0
    assert resources.corpus_statistics.directory == starter_directory


def test_vectors_without_gensim_are_refused_before_any_counting(tmp_path, monkeypatch):
    (tmp_path / "corpus.txt").write_text("猫が魚を食べました。", encoding="utf-8")
    monkeypatch.setenv("ANAUME_HOME", str(tmp_path / "home"))
    monkeypatch.setitem(sys.modules, "gensim", None)
    spec = CorpusSpec(files=(tmp_path / "corpus.txt",), train="word2vec")
    with pytest.raises(ResourceError, match="make gensim"):
        build_corpus(spec, 1, Settings.from_environment(), Resources())
    assert not list(tmp_path.glob("home/corpus/work/*/*"))
