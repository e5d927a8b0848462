"""Where the narrator keeps its files."""

import os
from pathlib import Path

import platformdirs

_ROOT = Path(__file__).resolve().parent.parent


def _folder(kind: str, usual: Path) -> Path:
    home = os.environ.get("NARRATOR_HOME")
    return Path(home) / kind if home else usual


def config() -> Path:
    """Settings, and the club's own rulesets and language files."""
    return _folder("config", platformdirs.user_config_path("narrator", appauthor=False))


def data() -> Path:
    """Journals, the roster and the log."""
    return _folder("data", platformdirs.user_data_path("narrator", appauthor=False))


def cache() -> Path:
    """Whatever can be made again."""
    return _folder("cache", platformdirs.user_cache_path("narrator", appauthor=False))


def games() -> Path:
    return data() / "games"


def prepared() -> Path:
    """Games that are set up and not yet started, so they have no number."""
    return data() / "prepared"


def _downloads() -> Path:
    if chosen := os.environ.get("NARRATOR_DOWNLOADS"):
        return Path(chosen)
    in_checkout = (_ROOT / "pyproject.toml").exists() and (_ROOT / "voices").is_dir()
    return _ROOT if in_checkout else data()


def voices() -> Path:
    return _downloads() / "voices"


def models() -> Path:
    return _downloads() / "models"
