"""Starting the app from the desktop."""
