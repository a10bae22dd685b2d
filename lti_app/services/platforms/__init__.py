"""Registered LMSs, and their deep linking sessions."""
