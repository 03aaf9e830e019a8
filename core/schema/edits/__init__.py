"""Changes to records, made in their features, so that what we do not understand stays as it is."""
