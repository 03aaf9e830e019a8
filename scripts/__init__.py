"""Tools for a checkout. Run them from its top folder, as in `python3 -m scripts.test`."""

import sys

# Here, because it must come before any import that an old Python cannot parse.
if tuple(sys.version_info) < (3, 11):
    sys.stderr.write("error: TFRecord Studio needs Python 3.11 or later, and this is " + sys.version.split()[0] + "\n")
    sys.exit(2)
