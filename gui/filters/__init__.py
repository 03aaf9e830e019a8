"""The controls that filter and sort."""
