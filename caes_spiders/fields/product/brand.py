"""The product's brand. A seller or a category is none, and a name often opens with it."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import chain, islice
from math import log1p

from caes_spiders.fields.candidates import Candidate, Features, flags
from caes_spiders.fields.candidates.candidate import identity
from caes_spiders.fields.pricing.focus import Focus
from caes_spiders.fields.stated import Stated
from caes_spiders.page import Inside
from caes_spiders.page.declared import text_at
from caes_spiders.page.declared.own_product import TITLE_SEPARATOR
from caes_spiders.text.data import load_data, markup_pattern
from caes_spiders.text.stems import phrase_stems
from caes_spiders.text.wording import Wording, plain_form

BRAND_URL = markup_pattern("product", "brand_url")
BY_LINE = markup_pattern("product", "by_line")
LOGO = markup_pattern("product", "logo")
MODEL_CODE = re.compile(r"(?=.*\d)[A-Z][\w./-]+")
MARKS = " ®™©,:;-–|[]()【】"
MAX_LENGTH, MAX_WORDS, MAX_NAME_WORDS, MAX_NAMED, MAX_DATA = 40, 3, 14, 4, 4
# Links and short lines are candidates within this many blocks of the headline.
BEFORE, AFTER = 8, 10
MAX_LINKS, MAX_LINES, SEVERAL_BRANDS = 400, 1000, 4
NO_BRANDS = Wording("product", ("no_brand",))
MARKETPLACE = Wording("product", ("marketplace", "other_sellers", "sold_by"))


@cache
def known_brands() -> frozenset[str]:
    return frozenset(key_of(name) for names in load_data("brands").values() for name in names.split(","))


@lru_cache(maxsize=2048)  # A shop's pages repeat its menus.
def key_of(name: str) -> str:
    return identity(plain_form(name.strip()))


class Brands:
    def __init__(self, focus: Focus, stated: Stated) -> None:
        self.focus, self.stated, self.page = focus, stated, focus.page
        self.words = [
            word for word in (word.strip(MARKS) for word in focus.name.split()[:MAX_NAME_WORDS]) if word
        ]
        self.spans = {
            key_of(phrase := " ".join(self.words[start:end])): (start, phrase)
            for start in reversed(range(len(self.words)))
            for end in range(start + 1, min(start + MAX_WORDS + 1, len(self.words)) + 1)
        }
        self.sellers = {
            key_of(one.seller) for each in stated.statements for one in each.offers[:5] if one.seller
        }
        paths = (one.value[:300] for one in stated.of_product("category"))
        self.categories = {key_of(step) for path in paths for step in re.split("[>/]", path)}
        self.site_keys = set(map(key_of, self.site_names))
        self.title_key = key_of(self.page.declared.title[:300])
        self.url_key = key_of((self.page.known_url or "").partition("//")[2].partition("/")[2][:300])

    def candidates(self, labelled: list[Candidate]) -> list[Candidate]:
        candidates = [
            *self.stated.of_product("brand")[: 2 * MAX_DATA],
            *labelled,
            *self.named(),
            *self.near_headline(),
            *self.in_name(),
            *(Candidate("brand", name, "site") for name in self.site_names[:1]),
        ]
        for candidate in candidates:
            candidate.value = candidate.value.strip(MARKS)
        candidates = [one for one in candidates if 1 < len(one.value) <= MAX_LENGTH]
        facts = {value: self.facts(value) for value in {one.value for one in candidates}}
        for candidate in candidates:
            candidate.features |= facts[candidate.value]
        return candidates

    def named(self) -> Iterator[Candidate]:
        """Yield the text, or the logo's text, of elements whose class calls them the brand."""
        page, count = self.page, 0
        for node in self.focus.named("brand")[: 5 * MAX_NAMED]:
            logos = page.within("img", node, page.outline.ends[node])[:1]
            text = page.text_of(node) if page.outline.stops[node] - page.outline.starts[node] < 4 else ""
            text = text.rpartition(": ")[2] or "".join(
                LOGO.sub("", page.attribute(logo, "alt")) for logo in logos
            )
            if 1 < len(text) <= MAX_LENGTH and (count := count + 1) <= MAX_NAMED:
                by_line = BY_LINE.match(text)
                yield Candidate(
                    "brand", by_line[1] if by_line else text, "named", self.focus.features(node), node
                )

    def near_headline(self) -> Iterator[Candidate]:
        """Yield the links and lines beside the headline that the name or their URL makes a brand."""
        page, focus, outline = self.page, self.focus, self.page.outline
        blocks = page.blocks[max(focus.headline - BEFORE, 0) : focus.headline + AFTER]
        runs = range(blocks[0].start, blocks[-1].stop)[:80] if blocks else ()
        for run in runs:
            text, node = " ".join(outline.runs[run].split()), outline.run_nodes[run]
            if not 1 < len(text) <= MAX_LENGTH + 10 or text == focus.name:
                continue
            links = (one for one in chain([node], page.ancestors(node)) if outline.tags[one] == "a")
            url = page.attribute(next(links, node), "href") if outline.flags[node] & Inside.LINK else ""
            by_line = BY_LINE.match(text) or BY_LINE.match(page.blocks[page.run_blocks[run]].text)
            about = {
                "by line": by_line,
                "brand URL": BRAND_URL.search(url[-120:]),
                "just above": page.run_blocks[run] - focus.headline in (-1, 0),
            }
            key = key_of(text)
            if any(about.values()) or key in self.spans or key in known_brands():
                yield Candidate(
                    "brand",
                    by_line[1] if by_line else text,
                    "text",
                    focus.features(node) | flags(about),
                    node,
                )

    def in_name(self) -> Iterator[Candidate]:
        """Yield the name's first words, and those that are a known brand or stand alone elsewhere."""
        for key, (start, phrase) in self.spans.items():
            is_opening = start == 0 and phrase.count(" ") < MAX_WORDS
            is_latin = phrase.isascii() and " " not in phrase and not "".join(self.words[:start]).isascii()
            if (
                is_opening
                or (start <= MAX_WORDS and phrase.isupper())
                or key in known_brands()
                or key in self.lines
                or (is_latin and start <= MAX_WORDS)
            ):
                yield Candidate("brand", phrase, "name", {"later in name": log1p(start)})

    @cached_property
    def lines(self) -> set[str]:
        """The short texts that stand by themselves anywhere on the page and are part of the name."""
        name = self.focus.name.lower()
        runs = {run.strip().lower() for run in self.page.outline.runs if len(run) < 2 * MAX_LENGTH}
        return {key_of(run) for run in filter(name.__contains__, runs) if len(run) > 1 and run != name}

    @cached_property
    def lists_brands(self) -> bool:
        """Whether the shop has pages for brands, and so sells others' goods."""
        urls = islice(self.page.values_of("href").values(), MAX_LINKS)
        return phrase_stems("product", "brand_pages").occur_in(" ".join([url[-80:] for url in urls]))

    @cached_property
    def short_lines(self) -> set[str]:
        return {block.text for block in self.page.blocks[:MAX_LINES] if len(block.text) < MAX_LENGTH}

    @cached_property
    def links_to_brands(self) -> bool:
        """Whether the shop's menus name several widely sold brands."""
        return len(known_brands().intersection(map(key_of, self.short_lines))) >= SEVERAL_BRANDS

    @cached_property
    def names_sellers(self) -> bool:
        return bool(MARKETPLACE.lists_in(plain_form("\n".join(self.short_lines))))

    @cached_property
    def text(self) -> str:
        return " ".join(block.text for block in self.page.blocks[self.focus.headline :][:400])

    @cached_property
    def site_names(self) -> list[str]:
        """What the shop calls itself, best first."""
        declared, domain = self.page.declared, key_of((self.page.site or "").partition(".")[0])
        parts = [part.strip() for part in TITLE_SEPARATOR.split(declared.title[:300])[1:]]
        alike = [
            part
            for part in parts
            if domain and key_of(part) and (key_of(part) in domain or domain in key_of(part))
        ]
        stated = [
            declared.meta.get("og:site_name"),
            *(text_at(one, "name") for one in declared.of_type("WebSite")[:1]),
        ]
        names = [name for name in (*stated, *alike) if name]
        exact = [name for name in names if key_of(name) == domain]
        return (
            [*exact, *([domain.title()] if domain else []), *names]
            if exact or alike
            else [*names, domain.title()]
        )

    def facts(self, value: str) -> Features:
        key, words = key_of(value), value.split()
        is_site = key in self.site_keys
        is_known = key in known_brands()
        start = self.spans.get(key, (None,))[0]
        following = self.words[(start or 0) + len(words) :][:1]
        return {
            "brand words": log1p(len(words) - 1),
            "brand mentions": log1p(min(self.text.count(value), 12)) / 2,
            **flags(
                {
                    "known": is_known,
                    "known in name": is_known and start is not None,
                    "opens name": start == 0,
                    "in name": start is not None,
                    "whole name": start == 0 and len(words) == len(self.words),
                    "in title": key in self.title_key,
                    "in URL": key in self.url_key,
                    "stands alone": key in self.lines,
                    "is site": is_site,
                    "known site": is_site and is_known,
                    "site beside known": is_site
                    and not is_known
                    and not known_brands().isdisjoint(self.spans),
                    "is seller": key in self.sellers and not is_site and start is None and not is_known,
                    "is category": key in self.categories and start is None and not is_known,
                    "has digit": any(map(str.isdigit, value)),
                    "capitals": start is not None and value.isupper() and not self.focus.name.isupper(),
                    "other script": start is not None and value.isascii() and not self.words[0].isascii(),
                    "before model code": start is not None and any(map(MODEL_CODE.fullmatch, following)),
                    "very short": len(value) < 3 and not is_known,
                    "site among brands": is_site and self.lists_brands,
                    "site among known brands": is_site and not is_known and self.links_to_brands,
                    "site of a marketplace": is_site
                    and (self.sellers - self.site_keys or self.names_sellers),
                    "only the marketplace's name": is_site and start is None and self.names_sellers,
                    "site beside a model's name": is_site
                    and start is None
                    and any(map(MODEL_CODE.fullmatch, self.words[1:2])),
                    "site unmentioned": is_site and start is None and value not in self.text,
                    "opens a model's name": start == 0
                    and len(words) == 1
                    and any(map(MODEL_CODE.fullmatch, following)),
                    "like a code": "_" in value,
                    "name among brands": start == 0 and self.lists_brands,
                    "lower case": value.islower() or words[-1].islower(),
                    "common word": not value.islower() and f" {value.lower()} " in self.text,
                    "marked": f"{value}®" in self.text or f"{value}™" in self.text,
                    "no brand": plain_form(value) in NO_BRANDS.written,
                }
            ),
        }
