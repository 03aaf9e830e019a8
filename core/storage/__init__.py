"""Files and folders: reading them, walking them, writing them whole, and the cache."""
