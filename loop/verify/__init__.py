"""Verify runs from their logs alone."""
