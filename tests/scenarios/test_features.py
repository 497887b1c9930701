"""The built-in features through pytest-bdd, under each built-in profile that they apply to.

The README's test command leaves this file out, and runs the same cases directly in test_built_in.py.
"""

from shoecert.core.profile import built_in_profiles, load_profile
from shoecert.scenarios.features import built_in_features
from shoecert.scenarios.plugin import scenario_tests

pytest_plugins = ["shoecert.scenarios.plugin"]

globals().update(scenario_tests(built_in_features(), [load_profile(name) for name in built_in_profiles()]))
