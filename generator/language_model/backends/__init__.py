"""Implementations of the masked language model."""
