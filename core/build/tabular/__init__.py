"""Read tables and arrays, and guess what their columns are for."""
