"""One scan gives a table with a row a record. Statistics, filters and the health check stand on it."""
