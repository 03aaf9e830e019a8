"""One module or folder a format, with its reading and its writing. `registry.py` lists them."""
