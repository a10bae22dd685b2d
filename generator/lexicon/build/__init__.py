"""Compilation of the lexicon from JMdict, KANJIDIC2, KanjiVG and the JLPT list."""
