"""Commands that build corpus statistics from the user's own files."""

import os
from pathlib import Path
from typing import Literal

import click

from lti_app.settings import Settings

_existing_path = click.Path(exists=True, path_type=Path)


@click.group()
def corpus() -> None:
    """The corpus that says which words go together."""


@corpus.command()
@click.argument("files", nargs=-1, required=True, type=_existing_path)
@click.option("--parse", type=click.IntRange(0), help="Parse only about so many sentences for dependencies.")
@click.option("--train", type=click.Choice(["word2vec", "fasttext"]), help="Train word vectors on the corpus.")
@click.option("--vectors", type=_existing_path, help="Take your own, in fastText's or word2vec's format.")
@click.option("--ngrams", type=_existing_path, multiple=True, help="Trigram files of the Nihongo Web Corpus.")
@click.option("--credit", default="", help="Shown with its sentences in exports.  [default: the files' names]")
@click.option("--workers", type=click.IntRange(0), default=min(os.process_cpu_count() or 1, 4), help="On this machine.")
def build(
    files: tuple[Path, ...],
    parse: int | None,
    train: Literal["word2vec", "fasttext"] | None,
    vectors: Path | None,
    ngrams: tuple[Path, ...],
    credit: str,
    workers: int,
) -> None:
    """Count FILES and use the result from now on. Run the same command again to go on after a stop.

    FILES are plain text, Tatoeba's export or WikiExtractor's output, as they are or as .gz, .bz2 or .xz.
    """
    from generator.corpus.build import CorpusSpec
    from generator.corpus.sources import list_files
    from generator.resources import Resources
    from lti_app.jobs.tasks.corpus import build_corpus

    if train and vectors:
        raise click.UsageError("Give --train or --vectors, not both.")
    spec = CorpusSpec(
        files=tuple(list_files(files)),
        parse_limit=parse,
        train=train,
        vectors=vectors,
        credit=credit,
        ngrams=tuple(list_files(ngrams)),
    )
    summary = build_corpus(spec, workers, Settings.from_environment(), Resources())
    if summary:
        click.echo(f"Counted {summary.sentences:,} sentences, {summary.parsed:,} of them parsed.", err=True)
        for reason, count in summary.left_out.items():
            click.echo(f"Left out: {count:,} {reason}.", err=True)
    click.echo("These inventories are in use now.", err=True)


@corpus.command()
def reset() -> None:
    """Go back to the starter inventories."""
    from generator.corpus.active import activate_corpus
    from generator.storage import get_corpus_directory

    activate_corpus(get_corpus_directory(), "")
