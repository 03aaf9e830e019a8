"""The whole dataset at a glance: statistics, filters and the health check."""
