"""What each feature means."""
