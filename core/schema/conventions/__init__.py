"""One module a convention of key names. `registry.py` lists them."""
