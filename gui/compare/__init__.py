"""The screen that compares two datasets."""
