"""Sentence analysis: word segmentation, kana-kanji conversion, readings and dependencies."""
