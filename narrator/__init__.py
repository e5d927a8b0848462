"""Hosts the table game Mafia, offline."""
