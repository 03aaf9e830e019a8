"""TFRecord framing, compression, indexes and the Example codec."""
