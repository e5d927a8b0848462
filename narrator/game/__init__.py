"""The rules of the game. Nothing here has a clock, a thread, a file, a sound or a source of randomness."""
