"""The geometry of people: SMPL's joints and model files, SURREAL's camera, and the crop round a person."""
