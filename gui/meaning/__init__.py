"""The Meaning panel: how each feature is read, and the user's corrections."""
