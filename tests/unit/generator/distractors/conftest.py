import pytest

from generator.distractors.candidates import DistractorContext
from generator.options import Options


@pytest.fixture
def make_context(resources, locate_marked_target):
    return lambda line, kind="vocabulary": DistractorContext(locate_marked_target(line), kind, Options(), resources)
