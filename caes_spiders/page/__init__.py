"""The parsed page: its tree, blocks, embedded markup, rendered boxes and problems."""

from caes_spiders.page.document import Content, Page
from caes_spiders.page.walk import Block, Inside

__all__ = ["Block", "Content", "Inside", "Page"]
