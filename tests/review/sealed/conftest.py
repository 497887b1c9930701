import shutil

import pytest


@pytest.fixture(scope="session")
def audited(tmp_path_factory):
    """A failing audit with a shoe, made by this release."""
    from tests.review.sealed.making import failing_audit

    return failing_audit(tmp_path_factory.mktemp("audited"))


@pytest.fixture
def folder(audited, tmp_path):
    return shutil.copytree(audited, tmp_path / "evidence")
