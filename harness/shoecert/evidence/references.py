"""Keeps a stored run from naming anything outside its folder."""

from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from .manifest import Damaged
from .names import RUN


def check_in_folder(path: str, info: ValidationInfo) -> str:
    """The context is the names of the folder's files. A run that is still being made has none."""
    names = info.context
    if names is not None and path not in names and not any(name.startswith(f"{path}/") for name in names):
        raise Damaged(f"{RUN} names {path[:200]}, which is not in the folder.")
    return path


InFolder = Annotated[str, AfterValidator(check_in_folder)]
"""A file or a folder, by its path from the evidence folder."""
