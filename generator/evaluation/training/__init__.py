"""Fitting the shipped weights."""
