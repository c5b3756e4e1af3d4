"""A drawing to stand for an invented product, which has no photograph."""

import zlib

from caes_spiders.demo.assortment import catalogue
from caes_spiders.demo.responses import templates


def draw(name: str) -> str:
    """Return an SVG of a phone, a laptop or a parcel, in a colour that the name decides."""
    kind = next(
        (one["kind"] for one in catalogue()["products"] if one["model"].lower() in name.lower()), None
    )
    hue = zlib.crc32(" ".join(name.split()[:2]).encode()) % 360
    return templates.get_template("picture.svg").render(kind=kind, hue=hue)
