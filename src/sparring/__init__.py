"""Sparring learns how a person plays a fighting game. docs/api.md describes the public names.

`__init__.pyi` lists them. Each is imported on first use, so that `sparring --help` is quick.
"""

import sys
from importlib import import_module

import lazy_loader

__version__ = "0.3.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# Gymnasium has no way for a package to announce itself, and importing it here would be slow.
for _library in sys.modules.keys() & {"gymnasium", "pettingzoo"}:
    getattr(import_module("sparring.bridges.environment_ids"), f"register_with_{_library}")()
