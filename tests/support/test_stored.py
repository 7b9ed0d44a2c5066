"""Settings and the like."""

import pytest

import sparring
from sparring.support.stored import Stored, load_json


def test_settings_past_their_limit_are_refused(write):
    assert load_json(Stored, write("a.json", "{}".ljust(2**20)), "bad").format == 1
    with pytest.raises(sparring.FileError, match="the limit is 1 MB"):
        load_json(Stored, write("a.json", "{}".ljust(2**20 + 1)), "bad")
