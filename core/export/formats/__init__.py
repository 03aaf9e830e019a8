"""One module a format other than TFRecord. `table.py` lists them."""
