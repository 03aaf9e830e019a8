"""Long work: its progress, and where it runs."""
