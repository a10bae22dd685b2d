import pytest

from generator import pipeline
from generator.intake.document import parse_document
from generator.options import Options
from generator.targets.analysis import analyze_sentence
from generator.targets.cloze_target import locate_cloze_target


@pytest.fixture
def locate_marked_target(resources):
    """Return a function that gives the `ClozeTarget` of a line's first mark."""

    def locate_marked_target(line):
        [sentence] = parse_document(line, resources).items
        return locate_cloze_target(
            analyze_sentence(sentence, sentence.marks[0], Options(), resources), sentence.marks[0]
        )

    return locate_marked_target


@pytest.fixture
def generate(resources):
    return lambda text, spares=0, **options: list(pipeline.generate(text, Options(spares=spares, **options), resources))
