"""The built-in features, on the engine, under every built-in profile that they belong to."""

from shoecert.core.profile import built_in_profiles, load_profile
from shoecert.scenarios.features import built_in_features
from shoecert.scenarios.plugin import scenario_tests

pytest_plugins = ["shoecert.scenarios.plugin"]

globals().update(scenario_tests(built_in_features(), [load_profile(name) for name in built_in_profiles()]))
