"""Bytes to pictures, arrays and text, and back."""
