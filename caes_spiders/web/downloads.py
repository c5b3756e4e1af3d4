"""Results as a file to download, in any format of the feeds."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from fastapi.responses import FileResponse

from caes_spiders.export.columns import Layout
from caes_spiders.export.files import write_feed
from caes_spiders.schema.result import Result
from caes_spiders.web.files import download

Format = Literal["csv", "xlsx", "parquet", "json", "jsonl", "xml", "zip"]
"""A zip holds a Markdown file for each page."""


def download_feed(
    name: str, results: Iterable[Result], layout: Layout, drops: Iterable[tuple[str, str, str]] = ()
) -> FileResponse:
    def write(path: Path) -> None:
        if path.suffix == ".zip":
            folder = str(path.with_suffix(""))
            write_feed(results, f"{folder}/")
            shutil.make_archive(folder, "zip", folder)
        else:
            write_feed(results, path, layout, drops)

    return download(name, write)
