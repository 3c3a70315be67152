"""Candidate mentions and their attributes."""
