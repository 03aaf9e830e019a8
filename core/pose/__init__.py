"""Skeletons, SMPL, SURREAL's camera, and the crop round a person."""
