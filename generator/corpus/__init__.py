"""Corpus statistics, which the papers call inventories: frequencies, co-occurrences, n-grams and examples."""
