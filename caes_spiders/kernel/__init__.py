"""The compiled form of the loops that run over every tag, node or character of a page.

A loop is a Python function marked `@compiled`, which runs as it stands wherever the kernel was not built.
Most have that one source: Cython compiles their module, with `typed.pxi` and `cursor.pxi` in place of its
imports from here. Those whose Python is a regular expression or numpy have a twin in `twins.pyx` instead.
"""

import logging
import os
import re
import zlib
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

logger = logging.getLogger(__name__)

Function = TypeVar("Function", bound=Callable[..., Any])

FOLDER = Path(__file__).parent
TWINS = "twins"
# The kernel's parts, by the module that each is compiled from.
PARTS = {
    "caes_spiders.page.numbering": "numbering",
    "caes_spiders.page.walk": "walk",
    "caes_spiders.text.words": "words",
}
MARK = "@compiled\n"
KERNEL_IMPORT = re.compile(r"^from caes_spiders\.kernel\.(\w+) import .*", re.MULTILINE)
INCLUDE = re.compile(r'^include "(.*)"', re.MULTILINE)

IN_PYTHON: dict[str, Callable[..., Any]] = {}
"""The functions that have a compiled form, by name."""


def compiled(function: Function) -> Function:
    """Return the function's compiled form or, with no kernel, the function itself."""
    IN_PYTHON[function.__name__] = function
    part = load_part(PARTS.get(function.__module__, TWINS))
    return getattr(part, function.__name__) if part else function


def is_built() -> bool:
    """Tell whether the whole kernel is in use."""
    for module in PARTS:  # A part imports its module's package, so it cannot be loaded first.
        import_module(module)
    return all(map(load_part, (TWINS, *PARTS.values())))


@cache
def load_part(part: str) -> ModuleType | None:
    if os.environ.get("CAES_KERNEL") == "off" or not any(FOLDER.glob(f"{part}_*")):
        return None
    name = built_name(part)
    try:
        return import_module(name)
    except ImportError as error:
        if error.name == name and isinstance(error, ModuleNotFoundError):
            logger.warning("The kernel's %s is out of date, so CaES is slower. Install CaES again.", part)
        else:
            logger.debug("CaES runs without the kernel's %s: %s", part, error)
        return None


def built_name(part: str) -> str:
    """Return a part's module. Its name holds a checksum, so a build from other sources is never loaded."""
    return f"{__name__}.{part}_{zlib.crc32(source_of(part).encode()):08x}"


def source_of(part: str) -> str:
    """Return all that Cython is given for a part."""
    if part == TWINS:
        source = read("twins.pyx")
    else:
        [module] = [module for module, name in PARTS.items() if name == part]
        source = read(f"../../{module.replace('.', '/')}.py").replace(MARK, "")
        # The cursor needs the types, which ruff sorts after it.
        includes = sorted(KERNEL_IMPORT.findall(source), reverse=True)
        source = "".join(f'include "{name}.pxi"\n' for name in includes) + KERNEL_IMPORT.sub("", source)
    return INCLUDE.sub(lambda line: read(line[1]), source)


def read(file: str) -> str:
    return (FOLDER / file).read_text(encoding="utf-8")
