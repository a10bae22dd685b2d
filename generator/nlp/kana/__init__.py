"""Conversion to standard spelling of kana text, which the tokenizer misparses and the language model scores poorly.

Like an input method, it finds the lowest-cost path through a lattice of dictionary words, in which easy words cost
less. The masked language model then reranks the homophones.
"""
