"""Analysing pages without storing them: HTML, an address, or an uploaded file."""

import asyncio
import json
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from caes_spiders.extraction.library import extract
from caes_spiders.extraction.stages import check_extractors
from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.pages import FileResult
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.result import Result
from caes_spiders.schema.stored import from_stored
from caes_spiders.schema.taught import names_in
from caes_spiders.spiders.arguments import as_text
from caes_spiders.web.commands import Commands
from caes_spiders.web.files import FILE_BODY, RawBody, uploaded
from caes_spiders.web.schemas import Body, Names, Text, checked_address
from caes_spiders.web.state import Learned, Waiting

router = APIRouter()

READ_ENDINGS = (".html", ".htm", ".xhtml", ".warc", ".gz", ".zst")


class ExtractOptions(Body):
    url: Text | None = Field(None, description="The page's address. Given alone, it is fetched.")
    query: Text | None = None
    extractors: Names | None = None
    field: Names = Field("", description="Fields to find by name.")

    def checked(self, profile: Profile) -> tuple[list[str] | None, list[str]]:
        """Return the names of the extractors and of the fields."""
        if self.url:
            with about("url"):
                checked_address(self.url)
        with about("extractors"):
            extractors = check_extractors(None if self.extractors == "" else self.extractors, profile)
        with about("field"):
            return extractors, names_in(as_text(self.field))

    def flags(self, profile: Profile) -> dict[str, Any]:
        extractors, fields = self.checked(profile)
        return {"query": self.query, "extractors": ",".join(extractors or ()), "field": ",".join(fields)}


class ExtractRequest(ExtractOptions):
    html: str | None = None


class FileOptions(ExtractOptions):
    name: Text = Field("page.html", description="What the results and messages call the file.")
    extractors: Text | None = None
    field: Text = Field("", description="Fields to find by name, with commas between.")


class Extracted(BaseModel):
    results: list[FileResult]
    skipped: list[str] = Field(description="What could not be read, and why.")


@router.post("/extract")
async def extract_page(body: ExtractRequest, commands: Waiting, profile: Learned) -> Result:
    """Analyse the given HTML or, with only `url`, fetch that page. Nothing is stored."""
    extractors, fields = body.checked(profile)
    if body.html is None:
        return await fetch_result(commands, body, profile)
    async with commands.place():
        asking = profile.asking_for(fields)
        return await asyncio.to_thread(extract, body.html, body.url, body.query, extractors, profile=asking)


@router.post("/extract/file", openapi_extra=FILE_BODY)
async def extract_file(
    content: RawBody, options: Annotated[FileOptions, Query()], commands: Waiting, profile: Learned
) -> Extracted:
    """Analyse a saved page or a WARC archive, which is the body. Nothing is stored."""
    return await read_files(commands, [(options.name, content)], options, profile)


async def fetch_result(commands: Commands, options: ExtractOptions, profile: Profile) -> Result:
    flags = options.flags(profile)
    with about("url"):
        if not options.url:
            raise CaesError("Give an http(s) address in `url`, or a page in `html`.")
        answer = await commands.run("extract", options.url.strip(), flags)
    return from_stored(Result, json.loads(answer.output))


def with_ending(name: str) -> str:
    """Browsers may save a page with no ending, and the command would pass over it in a folder."""
    return name if name.lower().endswith(READ_ENDINGS) else f"{name}.html"


async def read_files(
    commands: Commands, files: list[tuple[str, bytes]], options: ExtractOptions, profile: Profile
) -> Extracted:
    """Return the results of files, given by name and content."""
    flags = options.flags(profile) | {"url": options.url, "jobs": 1}
    named = [(with_ending(name) if files[1:] else name, content) for name, content in files]
    with uploaded(named) as paths:
        folder = paths[0].parent
        answer = await commands.run("extract", str(folder if paths[1:] else paths[0]), flags)
    found = json.loads(answer.output)
    results = [
        from_stored(FileResult, one | {"file": Path(one["file"]).name})
        for one in (found if isinstance(found, list) else [found])
    ]
    skipped = [remark.removeprefix("skipped: ").replace(f"{folder}/", "") for remark in answer.remarks]
    return Extracted.model_construct(results=results, skipped=skipped)
