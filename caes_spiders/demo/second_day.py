"""The sample shops a day later, so that there is a change to see."""

import os
from typing import Any

DAY_VARIABLE = "CAES_DEMO_DAY"
# By shop and product.
CHANGES: dict[tuple[str, str], dict[str, Any]] = {
    ("kestrel", "Norvia Aster 5 128 GB"): {"price": 419.00},
    ("sykorka", "Norvia Aster 5 128 GB"): {"in_stock": False},
    ("marlow", "Norvia Aster 5 256 GB"): {"in_stock": True},
    ("marlow", "Norvia Folio 13 256 GB"): {"price": 649.00, "regular": 689.00},
    ("sykorka", "Norvia Folio 13 256 GB"): {"in_stock": False},
}


def changes_to(shop: str, name: str) -> dict[str, Any]:
    """Return what differs in an offer on the day that the environment names."""
    return CHANGES.get((shop, name), {}) if os.environ.get(DAY_VARIABLE) == "2" else {}
