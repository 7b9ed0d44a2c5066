"""Brings a profile that was written for an earlier release up to date, as it loads."""

import re
from collections.abc import Mapping
from typing import Any

_OF_INTENTS = ("short", "takes", "when", "what")
"""The keys of [play] that only the retired play model read."""
_PAD = ("pad.stick", "pad.press")
_STANDARD_OF_PAD = ("stick", "stick_age", "stick_time", "last_stick", "last_press", "press_age")
_LABEL_OR_NAME = re.compile(r"""'[^']*'|"[^"]*"|[\w.]+""")


def upgraded(document: Mapping[str, Any]) -> Mapping[str, Any]:
    """Without those keys, and without the features of the pad, which only that model could read."""
    play, features = document.get("play"), document.get("features", {})
    if not (isinstance(play, dict) and isinstance(features, dict)):
        return document
    retired = {*_PAD, *(_STANDARD_OF_PAD if "standard" in document else ())} - features.keys()
    for name, table in features.items():
        expression = table.get("value") if isinstance(table, dict) else table
        if retired.intersection(_LABEL_OR_NAME.findall(str(expression))):
            retired.add(name)
    return {
        **document,
        "play": {key: value for key, value in play.items() if key not in _OF_INTENTS},
        "features": {name: table for name, table in features.items() if name not in retired},
    }
