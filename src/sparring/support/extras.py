"""Parts of Sparring that are installed only on request."""

from collections.abc import Iterator
from contextlib import contextmanager

from sparring.support.errors import SparringError


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the imports of something that an extra provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SparringError(
            f"this needs the {extra} extra, as {error.name} is missing. "
            f'Run: python -m pip install "sparring[{extra}]" '
            "(docs/install.md lists the systems that an extra does not run on)"
        ) from error
    except ImportError as error:
        raise SparringError(
            f"the {extra} extra is installed, but does not load: {error}"
        ) from error
