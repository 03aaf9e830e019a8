"""One scan gives a table with a row a record. Statistics and filters stand on it."""
