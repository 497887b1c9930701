"""Keeps a run's feature files in its evidence folder."""

import shutil
from collections.abc import Container, Sequence
from pathlib import Path

from shoecert.core.profile import Profile
from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.manifest import FEATURES
from shoecert.evidence.names import portable_name
from shoecert.scenarios.features import feature_files
from shoecert.scenarios.generated import GENERATED, generated_feature
from shoecert.scenarios.optional import files_left_out


def take_suite(folder: EvidenceFolder, sources: Sequence[Path], profile: Profile) -> list[Path]:
    """The copies of these features, and of those generated to go with them, which a later release may word anew."""
    copies = [take_features(folder, path, files_left_out(profile)) for path in sources]
    if folder.kept and (generated := generated_feature(sources, profile)):
        home = _home(folder, GENERATED.parent.name)
        _place(home, GENERATED.name).write_text(generated.text, encoding="utf-8", newline="\n")
        copies.append(home)
    return copies


def take_features(folder: EvidenceFolder, source: Path, left_out: Container[Path] = ()) -> Path:
    """As `EvidenceFolder.take`, for a feature file or a folder of them. Its layout is kept."""
    if not folder.kept:
        return source
    top = source if source.is_dir() else source.parent
    copies = {Path(): _home(folder, portable_name(top.resolve().name))}
    for file in feature_files([source], left_out):
        inside = file.relative_to(top)
        for step in (*reversed(inside.parents), inside):
            if step not in copies:
                copies[step] = _place(copies[step.parent], step.name)
        shutil.copyfile(file, copies[inside])
    # A file that is named by itself runs whatever its suffix.
    whole = source.is_dir() or source.suffix.lower() == ".feature"
    return copies[Path() if whole else Path(source.name)]


def _home(folder: EvidenceFolder, name: str) -> Path:
    """A free place that keeps this name, since a scenario's source gives it."""
    home = folder.path / FEATURES
    while _place(home, name).name != name:
        home /= "_"
    return home / name


def _place(folder: Path, name: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder / portable_name(name, (each.name for each in folder.iterdir()))
