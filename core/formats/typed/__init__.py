"""Tables whose cells have types of their own, and may be lists, nested fields or pictures: Parquet and JSON Lines."""
