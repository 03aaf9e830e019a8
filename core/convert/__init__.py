"""Builds from recipes, exports and repairs."""
