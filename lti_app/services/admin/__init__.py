"""Backups, retention and look-ups for the admin's commands."""
