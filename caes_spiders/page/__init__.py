"""The parsed page: its tree, blocks, embedded markup, rendered boxes and problems."""

from caes_spiders.page.document import Page
from caes_spiders.page.element import Element
from caes_spiders.page.outline import Block
from caes_spiders.page.tags import FURNITURE, Inside

__all__ = ["FURNITURE", "Block", "Element", "Inside", "Page"]
