"""Ways of looking at one record."""
