"""Keeps a run's feature files in its evidence folder."""

import shutil
from pathlib import Path

from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.manifest import FEATURES
from shoecert.scenarios.features import feature_files


def take_features(folder: EvidenceFolder, source: Path) -> Path:
    """As `EvidenceFolder.take`, for a feature file or a folder of them. Its name and layout are kept."""
    if not folder.kept:
        return source
    top = source if source.is_dir() else source.parent
    home = folder.path / FEATURES / top.resolve().name
    while home.exists():
        home = home.parent / "_" / top.resolve().name
    for file in feature_files([source]):
        copy = home / file.relative_to(top)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    # A file that is named by itself runs whatever its suffix.
    return home if source.is_dir() or source.suffix.lower() == ".feature" else home / source.name
