"""The product's main picture, and its gallery at full size."""

from collections.abc import Iterator
from math import log1p

from caes_spiders.fields.candidates import Candidate, Scorer, flags
from caes_spiders.fields.pricing.focus import Focus
from caes_spiders.fields.product.picture_sizes import full_size, is_thumbnail, picture_at, picture_key
from caes_spiders.fields.stated import Chosen, Stated
from caes_spiders.page import FURNITURE, Inside
from caes_spiders.page.declared.own_product import likeness, words_of
from caes_spiders.page.images import names_decoration
from caes_spiders.text.data import markup_pattern

MAX_NEAR, MAX_STATED, MAX_IMAGES = 6, 3, 30
NODE_REACH, LEAST_STEM_LENGTH = 1500, 8
# The gallery is one of this many boxes around the main picture.
GALLERY_LEVELS = 9
# A box with more text than this for each of its pictures holds more than a gallery.
BLOCKS_A_PICTURE = 3
SHARING = markup_pattern("product", "stand_in_picture")


def find_pictures(focus: Focus, stated: Stated, chosen: list[Chosen], scorer: Scorer) -> list[str]:
    """Return the gallery, with the main picture first."""
    galleries = stated_galleries(focus, stated, chosen)
    shown = list(shown_pictures(focus))
    urls: dict[str, str] = {}
    candidates = [
        Candidate("image", url, source, {"later picture": log1p(rank)})
        for source, urls in galleries.items()
        for rank, url in enumerate(urls[:MAX_STATED])
    ]
    for candidate in (*candidates, *shown):
        url = candidate.value
        candidate.features |= flags({"thumbnail": is_thumbnail(url), "decoration": is_decoration(url)})
        candidate.value = picture_key(url)
        keep_larger(urls, url)
    if not (main := scorer.choose("image", candidates + shown)):
        return []
    nodes = [one.node for one in shown if one.value == main.value and one.node is not None]
    around = [url for node in nodes[:1] for url in gallery_around(focus, node)]
    around += pictures_like(focus, main.value) if around else []
    lists = [urls for urls in (*galleries.values(), around) if main.value in map(picture_key, urls)]
    lists += [galleries.get("markup", [])]
    gallery = {main.value: urls.get(main.value, main.value)}
    for url in max(lists, key=lambda urls: len(set(map(picture_key, urls)))):
        keep_larger(gallery, urls.get(picture_key(url), url))
        keep_larger(gallery, url)
    return [url for url in gallery.values() if not is_thumbnail(url)][:MAX_IMAGES]


def keep_larger(urls: dict[str, str], url: str) -> None:
    key = picture_key(url)
    if key not in urls or (is_thumbnail(urls[key]) and not is_thumbnail(url)):
        urls[key] = url


def is_decoration(url: str) -> bool:
    return bool(names_decoration(url) or SHARING.search(url.rpartition("/")[2][:100]))


def stated_galleries(focus: Focus, stated: Stated, chosen: list[Chosen]) -> dict[str, list[str]]:
    galleries = {one.source: one.images for one in reversed(stated.statements) if one.images}
    galleries["data"] = list(
        filter(None, (focus.page.absolute(one.value) for one in stated.data["image"][:MAX_IMAGES]))
    )
    galleries["variant"] = [
        offer.image
        for one in chosen
        for offer in one.offers
        if offer.image and "one of several" not in one.features
    ]
    return {source: [full_size(url) for url in urls[:MAX_IMAGES]] for source, urls in galleries.items()}


def shown_pictures(focus: Focus) -> Iterator[Candidate]:
    page, name = focus.page, [words_of(focus.name)]
    nearest = nearest_pictures(focus)
    likes = {node: likeness(words_of(page.attribute(node, "alt")), name) for node in nearest}
    nearest.sort(
        key=lambda node: (
            likes[node] < 0.5,
            -page.outline.depths[page.common_ancestor(node, focus.anchor)],
            node,
        )
    )
    found = 0
    for node in nearest:
        if found < MAX_NEAR and (url := picture_at(page, node)):
            width = page.attribute(node, "width").removesuffix("px")[:5]
            features = focus.features(node) | {"later picture": log1p(found), "alt like name": likes[node]}
            features |= flags(
                {
                    "narrow": width.isdecimal() and int(width) < 150,
                    "wide": width.isdecimal() and int(width) >= 300,
                }
            )
            found += 1
            yield Candidate("image", url, "text", features, node)


def pictures_like(focus: Focus, key: str) -> list[str]:
    """Return the pictures near the headline whose files differ from the main one's only in number."""
    page, stem = focus.page, key.rpartition("/")[2].rstrip("0123456789")
    nodes = nearest_pictures(focus) if LEAST_STEM_LENGTH <= len(stem) < len(key) else []
    alike = (node for node in sorted(nodes) if any(stem in value for value in page.attributes(node).values()))
    return list(filter(None, (picture_at(page, node) for node in alike if not focus.is_teaser(node))))


def nearest_pictures(focus: Focus) -> list[int]:
    page = focus.page
    nodes = page.within("img", focus.anchor - NODE_REACH, focus.anchor + NODE_REACH)
    shown = (node for node in nodes if not page.outline.flags[node] & FURNITURE)
    return sorted(shown, key=lambda node: abs(node - focus.anchor))[:MAX_IMAGES]


def gallery_around(focus: Focus, node: int) -> list[str]:
    """Return the pictures of the largest box around one that holds little else."""
    page, pictures = focus.page, [node]
    for box in list(page.ancestors(node))[:GALLERY_LEVELS]:
        inside = page.within("img", box, page.outline.ends[box])
        if len(page.blocks_of(box)) > BLOCKS_A_PICTURE * len(inside) and focus.headline not in page.blocks_of(
            box
        ):
            break
        if box <= focus.anchor < page.outline.ends[box]:
            # With no box of its own, a gallery is the pictures that stand side by side.
            pictures += [one for one in inside if page.outline.parents[one] == page.outline.parents[node]]
            break
        pictures = inside
    own = (
        one
        for one in pictures[: 2 * MAX_IMAGES]
        if not page.outline.flags[one] & Inside.HEADER or one == node
    )
    return list(filter(None, (picture_at(page, one) for one in own if not focus.is_teaser(one))))
