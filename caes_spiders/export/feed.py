"""What every format is: it takes results one at a time, and writes them to an open file."""

from abc import ABC, abstractmethod
from typing import IO

from caes_spiders.export.columns import Layout
from caes_spiders.schema.result import Result


class Feed(ABC):
    def __init__(self, file: IO[bytes], layout: Layout) -> None:
        self.file, self.layout = file, layout

    @abstractmethod
    def add(self, result: Result) -> None: ...

    def add_drop(self, url: str, reason: str, detail: str) -> None:  # noqa: B027 - only XLSX has a place for it
        """Note a page that gave no result."""

    @abstractmethod
    def close(self) -> None:
        """Write what is left. The file stays open."""
