"""Training word vectors with gensim, or importing the user's."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from gensim.models import FastText, KeyedVectors, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec
from gensim.models.fasttext import FastTextKeyedVectors, load_facebook_vectors
from gensim.utils import open as open_compressed
from tqdm import tqdm

from generator.corpus.vectors import save_vectors
from generator.errors import InputError

_MAX_WORD_COUNT = 200_000  # limits training memory and look-up time
_EPOCH_COUNT = 5
_FASTTEXT_SIGNATURE = (793712314).to_bytes(4, "little")


class _Sentences:
    """A restartable iterable of token lists, because gensim reads its corpus once per epoch."""

    def __init__(self, files: list[Path]) -> None:
        self._files = files

    def __iter__(self) -> Iterator[list[str]]:
        for file in self._files:
            yield from map(str.split, file.read_text(encoding="utf-8").splitlines())


class _Progress(CallbackAny2Vec):  # type: ignore[misc]
    def __init__(self) -> None:
        self.bar = tqdm(desc="Training vectors", total=_EPOCH_COUNT, unit=" epochs")

    def on_epoch_end(self, _model: object) -> None:
        self.bar.update()


def train_vectors(
    output_directory: Path, algorithm: Literal["word2vec", "fasttext"], text_files: list[Path], lemmas: Iterable[str]
) -> None:
    """Train CBOW vectors with the paper's settings on `text_files`, which contain no particles."""
    settings = {"window": 5, "min_count": 5, "max_final_vocab": _MAX_WORD_COUNT, "workers": os.process_cpu_count() or 1}
    if algorithm == "word2vec":
        model = Word2Vec(vector_size=400, **settings)
    else:  # Japanese words are short, so the character n-grams are too
        model = FastText(vector_size=300, min_n=2, max_n=4, bucket=400_000, **settings)
    model.build_vocab(_Sentences(text_files))
    if not len(model.wv):
        raise InputError("The corpus is too small to train vectors on: no word occurs five times.")
    progress = _Progress()
    with progress.bar:
        model.train(
            _Sentences(text_files), total_examples=model.corpus_count, epochs=_EPOCH_COUNT, callbacks=[progress]
        )
    _save_keyed_vectors(output_directory, model.wv, lemmas)


def import_vectors(output_directory: Path, file: Path, lemmas: Iterable[str]) -> None:
    """Import a fastText .bin file or a word2vec file. gensim's own format is a pickle and is not accepted."""
    try:
        with open_compressed(str(file), "rb") as stream:
            is_fasttext = stream.read(4) == _FASTTEXT_SIGNATURE
        if is_fasttext:
            vectors = load_facebook_vectors(str(file))
        else:
            vectors = KeyedVectors.load_word2vec_format(
                str(file), binary=".bin" in file.suffixes, limit=_MAX_WORD_COUNT
            )
    except (ValueError, EOFError, NotImplementedError, AssertionError) as error:
        raise InputError(f"{file} is not in fastText's or word2vec's format, or is damaged: {error}") from error
    _save_keyed_vectors(output_directory, vectors, lemmas)


def _save_keyed_vectors(output_directory: Path, vectors: KeyedVectors, lemmas: Iterable[str]) -> None:
    words = [word for word in vectors.index_to_key[:_MAX_WORD_COUNT] if word]
    if isinstance(vectors, FastTextKeyedVectors):  # fastText derives unseen words' vectors from character n-grams
        words = list(dict.fromkeys([*words, *lemmas]))
    save_vectors(output_directory, words, vectors[words])
