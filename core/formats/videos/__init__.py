"""Clips, and what pose tools write about their frames."""
