import pytest

from helpers.running_app import own_computer


@pytest.fixture
def home(tmp_path):
    with own_computer(tmp_path):
        yield tmp_path
