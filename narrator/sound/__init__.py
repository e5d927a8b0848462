"""The voice, the music and the sound devices. Import from the modules: `settings` and `reports` need no numpy."""
