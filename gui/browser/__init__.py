"""The screen of an open dataset."""
