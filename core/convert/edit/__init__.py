"""Making rules, and saving a copy with edits made."""
