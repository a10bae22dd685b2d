"""The compiled dictionary: words with their grammar, level, frequency and vector, and kanji."""
