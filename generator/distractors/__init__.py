"""From a target to three distractors: candidates, filters, scores and set selection."""
