"""From a source to a dataset, in five steps."""
