"""The methods, by name and question kind."""

from generator.distractors.methods import andersson, cadgs, default, jiang_lee
from generator.distractors.methods.base import Method
from generator.model import Kind
from generator.options import MethodName

METHODS: dict[tuple[MethodName, Kind], Method] = {
    ("default", "vocabulary"): default.VOCABULARY_METHOD,
    ("cadgs", "vocabulary"): cadgs.VOCABULARY_METHOD,
    ("jiang-lee", "vocabulary"): jiang_lee.VOCABULARY_METHOD,
    ("andersson", "vocabulary"): andersson.VOCABULARY_METHOD,
    ("andersson", "reading"): andersson.READING_METHOD,
    ("andersson", "orthography"): andersson.ORTHOGRAPHY_METHOD,
}
