"""The health check's rules, one file a family. `registry.py` lists them."""
