"""Moodle XML and GIFT."""
