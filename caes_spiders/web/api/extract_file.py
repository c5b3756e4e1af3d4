"""The one route whose body is a file and whose options are in the query."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field

from caes_spiders.schema.inputs import Text
from caes_spiders.schema.options import ExtractOptions
from caes_spiders.schema.pages import FileResult
from caes_spiders.services.extraction import extract_files
from caes_spiders.web.state import Caes
from caes_spiders.web.transfers import RawBody


class FileOptions(ExtractOptions):
    name: Text = Field("page.html", description="What the results and messages call the file.")


class Extracted(BaseModel):
    results: list[FileResult]
    skipped: list[str] = Field(description="What could not be read, and why.")


async def extract_file(caes: Caes, content: RawBody, options: Annotated[FileOptions, Query()]) -> Extracted:
    """Analyse a saved page or a WARC archive, which is the body. Nothing is stored."""
    found = await extract_files(
        caes, [(options.name, content)], ExtractOptions.of(options.given(ExtractOptions))
    )
    return Extracted.model_construct(results=found.results, skipped=found.skipped)
