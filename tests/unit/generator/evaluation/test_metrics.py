from generator.evaluation.datasets import Label, LabelledItem, index_labels
from generator.evaluation.metrics import Evaluation, format_proportion
from generator.options import Options

LINE = "熱があるときは、薬を【飲んで】ゆっくり休んだほうがいい。"


def evaluate_items(resources, items, labels=()):
    evaluation = Evaluation(Options(), dict(labels), resources)
    for item in items:
        evaluation.add_item(item)
    return evaluation


def test_a_proportion_is_formatted_with_its_wilson_interval():
    assert format_proportion([1] * 3 + [0] * 97) == "3.0% (1.0–8.5) of 100"


def test_an_option_counts_as_a_second_correct_answer_until_it_is_labelled(resources):
    without_labels = evaluate_items(resources, [LabelledItem(LINE), LabelledItem("水【を】飲む。")])
    assert without_labels.outcomes["vocabulary: Marked lines filled"] == [1, 0]
    assert without_labels.outcomes["vocabulary: Second right answer"] == [1]

    labels = dict(zip(without_labels.unlabelled[LINE], (Label.GOOD, Label.WRONG, Label.UNGRAMMATICAL), strict=True))
    item = LabelledItem(LINE, labels=labels)
    with_labels = evaluate_items(resources, [item], index_labels([item]))
    assert with_labels.outcomes["vocabulary: Second right answer"] == [0]
    assert sum(with_labels.outcomes["vocabulary: Ungrammatical distractors"]) == 1


def test_recall_counts_a_writers_word_in_any_spelling(resources, locate_marked_target):
    distractor_text = evaluate_items(resources, [LabelledItem(LINE)]).unlabelled[LINE][0]
    [word] = resources.segmenter.segment(distractor_text)
    item = LabelledItem(LINE, writer_distractors=(locate_marked_target(LINE).format_in_kana(word.entry), "机"))
    assert evaluate_items(resources, [item]).outcomes["vocabulary: Recall@3 of writers' distractors"] == [1, 0]
