"""A game at a table: its timer, its journal, undo, and the console."""
