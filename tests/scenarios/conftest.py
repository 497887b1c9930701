import pytest


def pytest_ignore_collect(collection_path, config):
    # Collecting it takes each worker seconds. A path on the command line is never ignored.
    return (collection_path.name == "test_features.py" and config.option.markexpr == "not exhaustive") or None


def pytest_itemcollected(item):
    if item.path.name == "test_features.py" and item.config.option.markexpr == "exhaustive":
        item.add_marker(pytest.mark.exhaustive)
