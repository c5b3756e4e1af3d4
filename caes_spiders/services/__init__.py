"""Each operation, once. Commands, screens, the API, /v2 and MCP only translate to and from these functions.

An operation takes the `Workspace` first, and then plain values whose types say how they are checked.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from caes_spiders.services import catalogue as catalogue
    from caes_spiders.services import crawler as crawler
    from caes_spiders.services import extraction as extraction
    from caes_spiders.services import fields as fields
    from caes_spiders.services import inspection as inspection
    from caes_spiders.services import lessons as lessons
    from caes_spiders.services import overview as overview
    from caes_spiders.services import pages as pages
    from caes_spiders.services import pictures as pictures
    from caes_spiders.services import products as products
    from caes_spiders.services import rates as rates
    from caes_spiders.services import rival_search as rival_search
    from caes_spiders.services import runs as runs
    from caes_spiders.services import saved as saved
    from caes_spiders.services import sources as sources
    from caes_spiders.services import vocabulary as vocabulary
    from caes_spiders.services import watches as watches
    from caes_spiders.services import workspace as workspace


def __getattr__(name: str) -> object:
    # On first use only, so that a command loads no more than it needs.
    if name.startswith("_"):
        raise AttributeError(name)
    return import_module(f"{__name__}.{name}")
