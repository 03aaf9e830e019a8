"""What a source holds, which of its files are read, and which annotations are not."""
