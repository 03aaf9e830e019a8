"""What is drawn over a picture, in the record view and on thumbnails alike."""
