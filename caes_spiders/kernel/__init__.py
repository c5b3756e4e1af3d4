"""Compiled twins of the loops that run over every tag, node or character of a page.

The Python functions say what is right, and run wherever the kernel was not built. `twins.pyx` has a function
of the same name for each, and tests hold the two to the same output.
"""

import logging
import os
import zlib
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

logger = logging.getLogger(__name__)

Function = TypeVar("Function", bound=Callable[..., Any])

IN_PYTHON: dict[str, Callable[..., Any]] = {}
"""The functions that have a twin, by name."""


def compiled(function: Function) -> Function:
    """Return the function's compiled twin or, with no kernel, the function itself."""
    IN_PYTHON[function.__name__] = function
    twins = load_twins()
    return getattr(twins, function.__name__) if twins else function


@cache
def load_twins() -> ModuleType | None:
    if os.environ.get("CAES_KERNEL") == "off":
        return None
    try:
        twins = import_module(f"{__name__}.twins")
    except ImportError as error:
        logger.debug("CaES runs without its compiled kernel: %s", error)
        return None
    if sources_checksum() != twins.BUILT_FROM:
        logger.warning("The compiled kernel is out of date, so CaES runs without it. Install CaES again.")
        return None
    return twins


def sources_checksum() -> int:
    """Return a number that tells whether a checkout's kernel has changed since it was built."""
    return zlib.crc32(
        b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.p[xy][ix]")))
    )
