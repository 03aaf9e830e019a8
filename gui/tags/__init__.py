"""Tagging records."""
