"""YOLO trees."""
