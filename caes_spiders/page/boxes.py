"""Where a browser drew each element.

The renderer writes its measurements into the HTML, so a stored page can be analysed again with no browser:
every element, the root too, gets `data-caes-box="x y width height state"`, in whole CSS pixels from the
page's corner. `state` is 0, plus 1 where the element is not shown, plus 2 where its text is struck through.
"""

import re
from typing import NamedTuple

BOX_ATTRIBUTE = "data-caes-box"
BOX_FORMAT = re.compile(r"(-?\d{1,9}) (-?\d{1,9}) (\d{1,9}) (\d{1,9}) ([0-3])")


class Box(NamedTuple):
    x: int = 0
    y: int = 0
    width: int = 0
    height: int = 0
    hidden: bool = False
    struck: bool = False

    @property
    def area(self) -> int:
        return self.width * self.height


def read_box(written: str | None) -> Box:
    """Return an element's box, which is empty where it was not measured."""
    match = BOX_FORMAT.fullmatch(written or "")
    if not match:
        return Box()
    x, y, width, height, state = map(int, match.groups())
    return Box(x, y, width, height, bool(state & 1), bool(state & 2))
