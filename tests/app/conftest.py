import pytest

from helpers.running_app import own_computer


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr("sparring.app.screens.PREPARATIONS", ())  # they only cost time here
    with own_computer(tmp_path):
        yield tmp_path
