"""Entropy, fillers and pseudo-log-likelihood from one masked model."""
