"""Readings of the words of a sentence. A reading without sufficient evidence is left unresolved."""
