"""Read boxes, joints and masks, find their images and tidy them."""
