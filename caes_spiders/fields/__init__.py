"""A page's fields, a module or a folder for each. `candidates` is the one way to find them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from caes_spiders.fields import article as article
    from caes_spiders.fields import asked as asked
    from caes_spiders.fields import attributes as attributes
    from caes_spiders.fields import breadcrumbs as breadcrumbs
    from caes_spiders.fields import contacts as contacts
    from caes_spiders.fields import differential as differential
    from caes_spiders.fields import entities as entities
    from caes_spiders.fields import markdown as markdown
    from caes_spiders.fields import markup as markup
    from caes_spiders.fields import media as media
    from caes_spiders.fields import next_page as next_page
    from caes_spiders.fields import posts as posts
    from caes_spiders.fields import product as product
    from caes_spiders.fields import records as records
    from caes_spiders.fields import review as review
    from caes_spiders.fields import summary as summary
    from caes_spiders.fields import tables as tables
    from caes_spiders.fields import things as things
else:

    def __getattr__(name):
        # On first use only: a program that reads articles never loads the product extractor.
        return import_module(f"{__name__}.{name}")
