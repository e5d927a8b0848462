"""Every word that the narrator says, shows or listens for."""

from narrator.language.folding import fold
from narrator.language.loading import available, load
from narrator.language.words import Language

__all__ = ["Language", "available", "fold", "load"]
