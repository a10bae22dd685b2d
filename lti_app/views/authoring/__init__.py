"""A teacher's pages for making and reviewing questions."""
