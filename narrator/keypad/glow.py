"""Makes a panel give off the same light whatever it says. Masked players see a glow, and so do neighbours."""

from functools import lru_cache

import numpy as np
import pygame
from numpy.typing import NDArray

from narrator.keypad.lettering import Colour

_SHARES = (0.025, 0.045, 0.065)
"""How much of the panel has each shade of ink, from the faintest."""


@lru_cache(maxsize=8)
def _from_the_edge(width: int, height: int) -> NDArray[np.intp]:
    """Every pixel, ring by ring, and within a ring from the corners."""
    x, y = np.indices((width, height), np.int16)
    across, down = np.minimum(x, width - 1 - x), np.minimum(y, height - 1 - y)
    return np.lexsort((np.maximum(across, down).ravel(), np.minimum(across, down).ravel()))


def level(panel: pygame.Surface, paper: Colour, ink: Colour) -> None:
    """Recolour a drawing in white on black, so that each of four shades always covers the same number of pixels.

    The ink that the drawing leaves over becomes its frame. With equal counts, every measure of brightness is equal.
    """
    steps = len(_SHARES)
    shades = ((pygame.surfarray.array_green(panel).astype(np.uint16) * steps + 127) // 255).astype(np.uint8).ravel()
    spare: list[int] = []
    for shade in range(steps, 0, -1):
        drawn, budget = np.flatnonzero(shades == shade), int(shades.size * _SHARES[shade - 1])
        if (excess := len(drawn) - budget) > 0:
            shades[drawn[np.arange(excess) * len(drawn) // excess]] = shade - 1
        spare.append(max(0, budget - len(drawn)))
    rim = _from_the_edge(*panel.get_size())
    frame = np.repeat(np.arange(steps, 0, -1), spare)
    shades[rim[shades[rim] == 0][: len(frame)]] = frame
    colours = [panel.map_rgb(pygame.Color(paper).lerp(ink, shade / steps)) for shade in range(steps + 1)]
    pygame.surfarray.blit_array(panel, np.array(colours, np.uint32)[shades].reshape(panel.get_size()))
