"""The frame around the screens of an open dataset."""
