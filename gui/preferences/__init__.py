"""What the user has chosen for the window: its language, its colours, and what it remembers."""
