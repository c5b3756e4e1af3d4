"""The manual names what the code has, and nothing else."""

import ast
import re
import sys
import tomllib
from dataclasses import fields
from importlib.metadata import packages_distributions

import pytest
from typer.main import get_command

from caes_spiders import Profile
from caes_spiders.cli import app
from caes_spiders.crawling.engines import ENGINES
from caes_spiders.crawling.items import PageItem
from caes_spiders.export.columns import COLUMNS
from caes_spiders.extraction.extractors import EXTRACTORS
from caes_spiders.schema.options import CrawlOptions
from caes_spiders.settings.configuration import Configuration
from caes_spiders.store.tables import metadata
from caes_spiders.web.api import router
from tests.support.commands import PROJECT

DOCS = {
    path: path.read_text(encoding="utf-8")
    for path in (PROJECT / "README.md", PROJECT / "models/README.md", *PROJECT.glob("docs/*.md"))
}
MANUAL = "\n".join(DOCS.values())
SOURCES = [path.read_text(encoding="utf-8") for path in PROJECT.glob("caes_spiders/**/*.py")]
SETTINGS = {f"CAES_{name.upper()}" for name in Configuration.model_fields}


def documented(heading):
    """Return the names in the first column of the table with this heading."""
    (table,) = re.findall(rf"^\| {heading} \|.*\n((?:\|.*\n)+)", MANUAL, re.MULTILINE)
    return {name for row in table.splitlines() for name in re.findall("`(.+?)`", row.split("|")[1])}


def field_names(dataclass):
    return {one.name for one in fields(dataclass)}


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("Field", field_names(PageItem)),
        ("Argument", set(CrawlOptions.declared())),
        ("Option", field_names(Profile)),
        ("Setting", SETTINGS - {"CAES_TOKEN", "CAES_SCRAPYD_URL"}),
        ("Column", set(COLUMNS)),
        ("Engine", set(ENGINES)),
        ("Extractor", set(EXTRACTORS)),
        ("Tables", set(metadata.tables)),
        (
            "Route",
            {f"{method} {route.path}" for route in router.routes for method in route.methods},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_documented_names_are_the_code_s(heading, names):
    assert documented(heading) == names


def test_every_variable_and_command_is_documented():
    assert documented("Setting") | documented("Variable") == SETTINGS | set(
        re.findall(r"CAES_[A-Z_]+[A-Z]", "".join(SOURCES))
    )
    assert set(re.findall(r"(?<![=\w])caes ([a-z]+)", MANUAL)) == set(get_command(app).commands)


def test_links_lead_to_files_that_exist():
    links = [
        path.parent / link
        for path, text in DOCS.items()
        for link in re.findall(r"\]\((?!http)([^)#]+)", text)
    ]
    assert [link for link in links if not link.exists()] == []


def test_links_lead_to_headings_that_exist():
    def anchors(path):
        headings = re.findall(r"^#+ (.+)", DOCS[path.resolve()], re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = [
        (path.parent / file if file else path, anchor)
        for path, text in DOCS.items()
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", text)
    ]
    assert [(path.name, anchor) for path, anchor in links if anchor not in anchors(path)] == []


def test_every_requirement_is_imported_and_every_import_is_required():
    def names(requirements):
        return {re.match(r"[\w-]+", line)[0].lower().replace("_", "-") for line in requirements}

    nodes = [node for source in SOURCES for node in ast.walk(ast.parse(source))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    roots = {module.split(".")[0] for module in modules} - sys.stdlib_module_names - {"caes_spiders"}
    providers = packages_distributions()
    imported = names(providers[root][0] for root in roots)
    extras = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    required = names((PROJECT / "requirements.txt").read_text().split())
    # FastAPI imports python-multipart for forms.
    assert required - imported == {"python-multipart"}
    assert imported - required == names(
        extras["redis"] + extras["pandas"] + extras["parquet"] + extras["train"] + extras["zyte"]
    )
