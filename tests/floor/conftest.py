import pytest

from tests.floor.studio import quick_studio


@pytest.fixture
def studio(tmp_path, monkeypatch):
    with quick_studio(tmp_path, monkeypatch) as studio:
        yield studio
