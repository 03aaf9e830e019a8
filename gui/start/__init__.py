"""The empty window."""
