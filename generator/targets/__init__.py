"""The part of a sentence that a question tests."""
