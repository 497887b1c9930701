"""Where the rulebooks and features that ship with shoecert are."""

from importlib.metadata import version
from pathlib import Path


def spec_dir() -> Path:
    # A wheel carries spec/ inside the package; an editable install leaves it in the checkout.
    packaged = Path(__file__).parents[1] / "_spec"
    return packaged if packaged.is_dir() else Path(__file__).parents[3] / "spec"


def tool_version() -> str:
    return version("shoecert")
