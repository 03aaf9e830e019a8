"""Tools for a checkout. Run them from its top folder, as in `python3 -m scripts.test`."""
