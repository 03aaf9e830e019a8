"""The health check's rules, one file a family. `table.py` lists them."""
