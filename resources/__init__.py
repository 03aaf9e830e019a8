"""Icons, skeleton tables and templates, read through importlib.resources."""
