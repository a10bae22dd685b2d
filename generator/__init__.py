"""Japanese text in, multiple-choice questions out."""
