"""Parsing a teacher's text or file into marked sentences or a word list."""
