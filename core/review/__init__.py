"""What a user has noted about records, and where that is kept."""
