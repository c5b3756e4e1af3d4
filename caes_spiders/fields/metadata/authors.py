"""A page's authors: a learned score chooses among the names that it declares and shows, or chooses none."""

from functools import cached_property
from math import log1p
from pathlib import Path

from caes_spiders.content.headline import Headline, names_site
from caes_spiders.content.main_text.selection import Content
from caes_spiders.content.works import declares_article
from caes_spiders.fields.candidates import Candidate, Features, flags, load_scorer
from caes_spiders.fields.candidates.features import PLACE_BITS, place_features
from caes_spiders.fields.metadata.author_sources import Mention, declared_mentions, shown_mentions
from caes_spiders.fields.metadata.byline import MAX_BYLINE_LENGTH, byline_blocks, closing_blocks
from caes_spiders.fields.metadata.person_names import is_personal, is_role
from caes_spiders.page import Page
from caes_spiders.text.dates import HAS_YEAR
from caes_spiders.text.letters import letters_of
from caes_spiders.text.words import stop_words

# A name's day stands within this many blocks of it, and its portrait within this many nodes.
DATE_REACH, PORTRAIT_REACH = 2, 12
# A page with less text than this is seldom signed.
ARTICLE_LENGTH = 1500
# These give all of the authors.
LISTING_SOURCES = ("declared", "cited", "led")


class Authors:
    """The candidates for a page's authors."""

    def __init__(self, page: Page, content: Content, headline: Headline) -> None:
        self.page, self.content, self.headline = page, content, headline
        self.byline = byline_blocks(page, content, headline)

    def chosen(self, models: Path) -> list[str]:
        candidates = self.candidates()
        best = load_scorer("authors", models).choose("authors", list(candidates))
        return candidates[best] if best else []

    def candidates(self) -> dict[Candidate, list[str]]:
        mentions = self.mentions()
        teams = [one.names for one in mentions if one.source in LISTING_SOURCES and len(one.names) > 1]
        found: dict[Candidate, list[str]] = {}
        seen = set[tuple[str, str]]()
        for mention in mentions:
            # Many a tag or link names only the first of several authors.
            names = next((team for team in teams if set(mention.names) < set(team)), mention.names)
            value, source = ", ".join(names := list(dict.fromkeys(names))), mention.source
            if (value, source) not in seen:
                seen.add((value, source))
                features = self.name_features(mention.names) | self.place_features(mention)
                features |= {f"{kind} {source}": 1.0 for kind in self.page_kinds}
                found[Candidate("authors", value, source, features, mention.node)] = names
        return found

    def mentions(self) -> list[Mention]:
        """Return who is named: in the markup, at the content's start, and at its end.

        Each place is read only where the earlier ones leave doubt, since that takes time.
        """
        page = self.page
        found = [one for one in declared_mentions(page) if one.names]
        closing = [index for index in closing_blocks(page, self.content) if index not in self.byline]
        for blocks in (self.byline, closing):
            if not any(map(self.is_plain, found)):
                found += [one for index in blocks for one in shown_mentions(page, index) if one.names]
        return found

    def is_plain(self, mention: Mention) -> bool:
        name = mention.names[0]
        return mention.source in LISTING_SOURCES and is_personal(name) and not self.is_publisher(name)

    def is_publisher(self, name: str) -> bool:
        return names_site(self.page, name) or names_site(self.page, name.partition(" ")[0])

    @cached_property
    def page_kinds(self) -> Features:
        length = self.page.measures.lengths[self.content.kept].sum()
        return flags({"article": declares_article(self.page), "short page": length < ARTICLE_LENGTH})

    @cached_property
    def page_text(self) -> str:
        return "\n".join(self.page.measures.texts)

    def name_features(self, names: list[str]) -> Features:
        first, words = names[0], names[0].lower().split()
        times = self.page_text.count(first)
        return flags({
            "publisher": all(map(self.is_publisher, names)),
            "personal": all(map(is_personal, names)),
            "one word": len(words) == 1,
            "many words": len(words) > 3,
            "several": len(names) > 1,
            "lower case": first.islower(),
            "digits or dots": " " not in first and not first.isalpha(),
            "stop word": not stop_words("en").isdisjoint(words),
            "role": is_role(first),
            "in title": letters_of(first) in letters_of(self.headline.text or ""),
            "not shown": times == 0,
            "shown once": times == 1,
            "shown often": times > 4,
            "common words": any(f" {word} " in self.page_text for word in words if word not in first),
        })  # fmt: skip

    def place_features(self, mention: Mention) -> Features:
        if mention.block is None or mention.node is None:
            return {}
        page, outline, index = self.page, self.page.outline, mention.block
        near = page.blocks[max(index - DATE_REACH, 0) : index + DATE_REACH + 1]
        is_dated = any(HAS_YEAR.search(block.text[:MAX_BYLINE_LENGTH]) for block in near)
        is_under = 0 < index - self.headline.block <= DATE_REACH
        pictures = page.within("img", max(mention.node - PORTRAIT_REACH, 0), mention.node + PORTRAIT_REACH)
        return {
            **place_features(outline.flags[outline.run_nodes[page.blocks[index].start]] & PLACE_BITS),
            "far": log1p(self.byline.index(index)) / 2 if index in self.byline else 0,
            **flags({
                "above": index < self.headline.block,
                "under headline": is_under,
                "dated under headline": is_under and is_dated,
                "named": "name" in outline.classes[mention.node].lower(),
                "closing": index not in self.byline,
                "by a date": is_dated,
                "portrait": any(mention.names[0] in page.attribute(one, "alt") for one in pictures),
                "whole block": page.blocks[index].text == mention.names[0],
            }),
        }  # fmt: skip
