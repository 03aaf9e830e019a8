"""Sets of photos with joints and no boxes, as pose research and its tools keep them."""
