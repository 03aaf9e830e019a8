"""Specs for the features that no convention explains."""
