"""One module a kind of source. `table.py` lists them."""
