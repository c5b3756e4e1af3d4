"""`actions`: steps that the browser does once for a site, such as signing in. No message repeats a value."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.options import CrawlOptions
from caes_spiders.text.urls import site_named, site_of, site_of_host
from caes_spiders.text.user_files import read_text

VERBS, WITH_VALUE = ("goto", "click", "fill", "select", "wait"), ("fill", "select")
MAX_STEPS, MAX_LENGTH, MAX_WAIT = 50, 100_000, 60
VARIABLE = re.compile(r"\$\{(\w+)\}")
SECONDS = re.compile(r"\d+(?:\.\d+)?")
FORM = "A step is goto: URL, click: SELECTOR, wait: SELECTOR or SECONDS, or fill or select with a value"


@dataclass(frozen=True)
class Step:
    verb: str
    target: str
    """A selector, a URL or a number of seconds."""
    value: str = field(default="", repr=False)

    @property
    def seconds(self) -> float | None:
        return float(self.target) if self.verb == "wait" and SECONDS.fullmatch(self.target) else None


def steps_of(options: CrawlOptions, *, is_trusted: bool) -> dict[str, list[Step]]:
    """Return a crawl's steps by site. Only the operator's may name a file or read the environment."""
    text, source, urls = options.actions or "", "`actions`", [*options.urls]
    if not text:
        return {}
    if not is_inline(text):
        if not is_trusted:
            raise CaesError(
                "`actions` names a file, which only the operator may do. Give the steps themselves."
            )
        text, source = read_text(Path(text).expanduser()), text
    return steps_in(text, source, urls, os.environ if is_trusted else None)


def is_inline(actions: str) -> bool:
    """Tell the steps themselves from the name of their file."""
    return actions.startswith(("[", "{", "- ")) or "\n" in actions


def steps_in(
    text: str, source: str, urls: Sequence[str], environment: Mapping[str, str] | None = None
) -> dict[str, list[Step]]:
    """Return the steps of a text in YAML or JSON, by site. A bare list is for the one site of `urls`."""
    if len(text) > MAX_LENGTH:
        raise CaesError(f"{source} is longer than {MAX_LENGTH:,} characters.")
    try:
        # This loader leaves every value as text, so that a postcode keeps its leading zero.
        given = yaml.load(text.expandtabs(2), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        line = f" at line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise CaesError(f"{source} is not YAML or JSON{line}. Put selectors and values in quotes.") from None
    if isinstance(given, list):
        if len(sites := {site_of(url) or "" for url in urls}) != 1:
            raise CaesError(f"{source} must name the site of its steps: put them under `shop.example:`.")
        given = {sites.pop(): given}
    if not (given and isinstance(given, dict) and all(isinstance(one, list) for one in given.values())):
        raise CaesError(f"{source} holds no list of steps. {FORM}.")
    if any(not 0 < len(entries) <= MAX_STEPS for entries in given.values()):
        raise CaesError(f"In {source}, a site has from 1 to {MAX_STEPS} steps.")
    return {
        site_of_host(site_named(site)): [
            step_of(entry, f"Step {number} of {source}", environment)
            for number, entry in enumerate(entries, 1)
        ]
        for site, entries in given.items()
    }


def step_of(entry: Any, place: str, environment: Mapping[str, str] | None) -> Step:
    given = {name.lower(): value for name, value in entry.items()} if isinstance(entry, dict) else {}
    verb = next((verb for verb in VERBS if given.get(verb)), None)
    keys = {verb, "value"} if verb in WITH_VALUE else {verb}
    if not verb or set(given) != keys or not all(isinstance(value, str) for value in given.values()):
        raise CaesError(f"{place} cannot be read. {FORM}. Put a selector that has # in quotes.")

    def secret(variable: re.Match[str]) -> str:
        if environment is None:
            raise CaesError(
                f"{place} names {variable[0]}, but steps from the web cannot read the environment."
            )
        if variable[1] not in environment:
            raise CaesError(f"{place} needs the environment variable {variable[1]}, which is not set.")
        return environment[variable[1]]

    step = Step(verb, given[verb].strip(), VARIABLE.sub(secret, given.get("value", "")))
    if (step.seconds or 0) > MAX_WAIT:
        raise CaesError(f"{place} waits for more than {MAX_WAIT} seconds.")
    return step
