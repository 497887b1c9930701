"""Certifies blackjack tables. What this package exports is public; its submodules are not."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import audit
    from .core.profile import Profile, load_profile
    from .core.result import Finding, Result
    from .core.window import Window
    from .evidence.details import Details
    from .evidence.shoe_input import ShoeSource

__all__ = ["Details", "Finding", "Profile", "Result", "ShoeSource", "Window", "audit", "load_profile"]
_HOMES = (
    "core.result",
    "core.profile",
    "core.window",
    "evidence.details",
    "evidence.shoe_input",
    "api",
)


def __getattr__(name: str) -> object:
    """Imported on first use, so that the command line can catch a Ctrl-C from its very start."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    homes = (import_module(f".{home}", __name__) for home in _HOMES)
    return next(getattr(home, name) for home in homes if hasattr(home, name))
