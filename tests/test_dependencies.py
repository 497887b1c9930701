import re
import sys
from importlib.metadata import packages_distributions

from packaging.utils import canonicalize_name

from tests.floors import ROOT, floors

IMPORT = re.compile(r"^ *(?:import (\w+)[\w.]*(?: as \w+)?$|from (\w+)[\w.]* import )", re.MULTILINE)


def test_the_libraries_that_are_imported_are_those_declared_with_a_floor():
    files = [
        file for top in ("harness", "drivers", "reference_engine") for file in (ROOT / top).rglob("*.py")
    ]
    modules = {"".join(names) for file in files for names in IMPORT.findall(file.read_text(encoding="utf-8"))}
    outside = {name for name in modules - sys.stdlib_module_names if not name.startswith("shoecert")}
    providers = packages_distributions()
    declared = set(floors())
    imported = [set(map(canonicalize_name, providers[name])) for name in outside]
    assert [each for each in imported if not each & declared] == []
    assert declared <= set().union(*imported)
