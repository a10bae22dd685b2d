"""Japanese scripts, phonology, tokenization and inflection. Nothing here uses the lexicon."""
