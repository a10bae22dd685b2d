from generator.distractors.draft import compute_difficulty_level


def test_difficulty_levels_match_anderssons_example_and_table():
    assert compute_difficulty_level([0.3695, 0.6202, 0.5297]) == 3
    assert [compute_difficulty_level([score]) for score in (0.19, 0.2, 0.59, 0.6, 0.81)] == [1, 2, 3, 4, 5]
