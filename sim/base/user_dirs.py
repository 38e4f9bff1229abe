"""The user's folders that pcmlab keeps its own files in."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("PCMLAB_CACHE") or platformdirs.user_cache_path("pcmlab", appauthor=False))


def config_folder() -> Path:
    return Path(os.environ.get("PCMLAB_CONFIG") or platformdirs.user_config_path("pcmlab", appauthor=False))
