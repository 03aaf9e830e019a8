"""How many kinds of other people's records `show` explains rightly. Each kind was read in public code."""
