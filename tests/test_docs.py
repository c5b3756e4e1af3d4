"""The manual names what the code has, and nothing else."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from typer.main import get_command

from caes_spiders.cli import app
from caes_spiders.crawling.drops import REASON_OF_ERROR, REASON_OF_STATUS, REASON_OF_WORDING
from caes_spiders.crawling.engines import ENGINES
from caes_spiders.export.formats import FORMATS
from caes_spiders.schema.run import FAILED, GONE
from caes_spiders.settings.configuration import Configuration
from docs.reference import generate
from tests.support.commands import PROJECT

PAGES = (
    PROJECT / "README.md",
    PROJECT / "CHANGELOG.md",
    PROJECT / "models/README.md",
    *PROJECT.glob("docs/**/*.md"),
)
DOCS = {path: path.read_text(encoding="utf-8") for path in PAGES}
MANUAL = "\n".join(text for path, text in DOCS.items() if path.name != "CHANGELOG.md")
SOURCES = [path.read_text(encoding="utf-8") for path in PROJECT.glob("caes_spiders/**/*.py")]
SETTINGS = {f"CAES_{name.upper()}" for name in Configuration.model_fields}


def documented(heading):
    """Return the names in the first column of the table with this heading."""
    (table,) = re.findall(rf"^\| {heading} \|.*\n((?:\|.*\n)+)", MANUAL, re.MULTILINE)
    return {name for row in table.splitlines() for name in re.findall("`(.+?)`", row.split("|")[1])}


def test_the_reference_is_that_of_today_s_code():
    stale = [path.name for path, text in generate.pages().items() if DOCS.get(path) != text]
    assert stale == [], "Run `make reference`."


def test_every_engine_and_format_is_in_its_table():
    assert documented("Engine") == set(ENGINES)
    assert documented("Ending") == {f".{name}" for name in FORMATS} | {"FOLDER/"}


def test_every_reason_for_a_drop_is_explained():
    raised = set(re.findall(r'\bDrop\(\s*"(\w+)"', "".join(SOURCES)))
    of_downloads = {*REASON_OF_ERROR.values(), *REASON_OF_WORDING.values(), *REASON_OF_STATUS.values()}
    # The last two are only noted on the way, and never stored as a drop.
    assert (raised | of_downloads | {*GONE, *FAILED}) - documented("Reason") == {"no_product", "outage"}


def test_the_manual_names_every_variable_and_no_other():
    variable = re.compile(r"CAES_[A-Z_]+[A-Z]")
    assert set(variable.findall(MANUAL)) == SETTINGS | set(variable.findall("".join(SOURCES)))


def test_the_commands_in_the_manual_have_the_flags_that_it_gives_them():
    unknown = []
    for line in re.findall(r"(?<![=\w/-])caes ([a-z][^`|\n#]*)", MANUAL.replace("\\\n", "")):
        command, words = get_command(app), line.split()
        while words and words[0] in getattr(command, "commands", ()):
            command = command.commands[words.pop(0)]
        flags = {flag for parameter in command.params for flag in parameter.opts}
        if (
            words == line.split()
            or {word for word in words if re.fullmatch(r"-[a-z]|--[a-z-]+", word)} - flags
        ):
            unknown.append(line)
    assert unknown == []


def test_the_written_part_stays_short():
    assert sum(len(text.split()) for path, text in DOCS.items() if path.parent.name == "docs") < 14_000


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
