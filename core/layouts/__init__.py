"""What features mean: conventions, guesses, and the way to and from a Sample."""
