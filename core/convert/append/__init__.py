"""Adding what is new in a source to a finished build."""
