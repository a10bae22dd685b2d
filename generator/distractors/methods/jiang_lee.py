"""The method of Jiang and Lee: four criteria, and two filters that count occurrences in the corpus."""

from generator.distractors import filters, generators
from generator.distractors.methods.base import Method

VOCABULARY_METHOD = Method(
    criteria={
        "similarity": generators.rank_by_similarity,
        "spelling": generators.rank_by_spelling,
        "frequency": generators.rank_by_frequency,
        "cooccurrence": generators.rank_by_cooccurrence,
    },
    filters={
        "same_word": filters.make_same_word_check,
        "trigram": filters.make_trigram_check,
        "dependency": filters.make_dependency_check,
    },
)
