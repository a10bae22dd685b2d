"""Courses, with their memberships, lessons, corrections and generation settings."""
