"""Shapes as labelling tools save them."""
