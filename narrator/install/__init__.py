"""Voices and speech models: finding, fetching and copying them. The only code that uses the network."""

from narrator.install.starting import fetch_encoder, first_run, installed_model, installed_voice

__all__ = ["fetch_encoder", "first_run", "installed_model", "installed_voice"]
