"""The oldest release of each dependency. Run as a module, it prints them as requirements for .ci/run."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def floors():
    """Each dependency must state one."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    found = {}
    for requirement in map(Requirement, project["dependencies"]):
        (floor,) = (each.version for each in requirement.specifier if each.operator == ">=")
        found[canonicalize_name(requirement.name)] = floor
    return found


if __name__ == "__main__":
    print("\n".join(f"{name}=={floor}" for name, floor in floors().items()))
