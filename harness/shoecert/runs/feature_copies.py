"""Keeps a run's feature files in its evidence folder."""

import shutil
from pathlib import Path

from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.manifest import FEATURES
from shoecert.evidence.names import portable_name
from shoecert.scenarios.features import feature_files


def take_features(folder: EvidenceFolder, source: Path) -> Path:
    """As `EvidenceFolder.take`, for a feature file or a folder of them. Its layout is kept."""
    if not folder.kept:
        return source
    top = source if source.is_dir() else source.parent
    home, name = folder.path / FEATURES, portable_name(top.resolve().name)
    while _place(home, name).name != name:
        home /= "_"
    copies = {Path(): home / name}
    for file in feature_files([source]):
        inside = file.relative_to(top)
        for step in (*reversed(inside.parents), inside):
            if step not in copies:
                copies[step] = _place(copies[step.parent], step.name)
        shutil.copyfile(file, copies[inside])
    # A file that is named by itself runs whatever its suffix.
    whole = source.is_dir() or source.suffix.lower() == ".feature"
    return copies[Path() if whole else Path(source.name)]


def _place(folder: Path, name: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder / portable_name(name, (each.name for each in folder.iterdir()))
