"""From a record's features and their specs to a Sample."""
