"""What every format is: it takes results one at a time, and writes them to an open file."""

from abc import ABC, abstractmethod
from typing import IO, ClassVar

from caes_spiders.export.columns import Layout
from caes_spiders.schema.result import Result


class Feed(ABC):
    label: ClassVar[str]
    """The format's name in menus."""
    needs: ClassVar[str | None] = None
    """A package that the extra of the format's name installs."""
    grows: ClassVar[bool] = False
    """The file is whole after every page, so more can be added to it."""

    def __init__(self, file: IO[bytes], layout: Layout) -> None:
        self.file, self.layout = file, layout

    @abstractmethod
    def add(self, result: Result) -> None: ...

    def add_drop(self, url: str, reason: str, detail: str) -> None:  # noqa: B027 - few formats have a place for it
        """Note a page that gave no result."""

    def close(self) -> None:  # noqa: B027
        """Write what is left. The file stays open."""
