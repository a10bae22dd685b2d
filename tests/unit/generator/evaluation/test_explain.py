from generator.evaluation.explain import explain_sentence
from generator.options import Options


def test_the_report_shows_each_step_with_its_scores(resources):
    report = "\n".join(explain_sentence("新しい【車】を買いたい。", Options(method="cadgs", spares=0), resources))
    assert "Entropy: " in report
    assert "similarity (cosine)" in report
    assert "contextual (probability" in report
    assert "removed by dependency: " in report
    assert "distractor: PLL -" in report
