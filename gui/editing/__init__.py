"""Pending edits: making, reviewing, undoing and saving them."""
