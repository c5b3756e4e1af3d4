"""One picture under the URLs of its several sizes."""

import re
from functools import lru_cache
from itertools import islice

from caes_spiders.page import Page
from caes_spiders.page.images import SET_ATTRIBUTES, SET_MEMBER, image_url

ZOOM_ATTRIBUTES = (
    "data-zoom-image", "data-large_image", "data-image-large-src", "data-full-image", "data-old-hires",
    "data-zoom-src", "data-zoom", "data-large", "data-full", "data-img-original",
)  # fmt: skip
PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|webp|avif|gif)(?:\?|$)", re.IGNORECASE)
# Platforms that serve the original once the size is left out: WordPress, Shopify and PrestaShop.
SIZE_MARKS = (
    (re.compile(r"(/wp-content/uploads/.*?)-\d{2,4}x\d{2,4}(?=\.\w+(?:\?|$))"), r"\1"),
    (
        re.compile(
            r"((?:/cdn/shop/|cdn\.shopify\.com/).*?)_(?:\d+x\d*|x\d+|\{width\}x|thumb|small|compact|medium|large|grande)"
            r"(?:_crop_[a-z]+)?(?:@\dx)?(?=\.\w+(?:\?|$))"
        ),
        r"\1",
    ),
    (re.compile(r"((?:/cdn/shop/|cdn\.shopify\.com/)[^?]*(?:\?v=\d+)?)[?&](?:width|height|crop)=.*"), r"\1"),
    (re.compile(r"(/\d+)-(?:small|cart|home|medium)_default/"), r"\1-large_default/"),
)
STATED_SIZE = re.compile(
    r"(?<![a-z\d])(\d{2,4})x(\d{2,4})(?![a-z\d])|[?&,/](?:w|width|imwidth|wid|sw|size)[=_](\d{2,4})(?!\d)",
    re.IGNORECASE,
)
THUMBNAIL_NAME = re.compile(r"[/_-](?:thumb|thumbs|mini|tiny)[/_.-]", re.IGNORECASE)
SIZE_WORD = re.compile(
    r"[_.-](?:\d{2,4}x\d{0,4}|thumb(?:nail)?|small|medium|large|big|zoom|full|x?[sml]|_[A-Z]{2}[\w,]*_)$"
)
# A picture is a thumbnail where its file is narrower than the first, or it is drawn no wider than the second.
LEAST_WIDTH, THUMBNAIL_WIDTH = 160, 100
LINK_LEVELS, LEAST_KEY_LENGTH, MAX_URL_LENGTH = 3, 8, 600


def picture_at(page: Page, node: int) -> str | None:
    """Return the largest version of an `img` node's picture that the page gives, or None for an icon."""
    attributes = page.attributes(node)
    links = (
        page.attribute(one, "href")
        for one in islice(page.ancestors(node), LINK_LEVELS)
        if page.outline.tags[one] == "a"
    )
    larger = [*filter(None, map(attributes.get, ZOOM_ATTRIBUTES)), *links]
    url = next((page.absolute(one) for one in larger if PICTURE_FILE.search(one)), None)
    if not url and (url := image_url(page, node)):
        members = [
            member
            for name in SET_ATTRIBUTES
            for member in SET_MEMBER.findall(attributes.get(name, "")[:5000])
        ]
        largest = max(members, key=lambda member: (len(member[1]), member[1]), default=("",))[0]
        width = attributes.get("width", "").removesuffix("px")[:5]
        if not largest and full_size(url) == url and width.isdecimal() and 1 < int(width) <= THUMBNAIL_WIDTH:
            return None
        url = page.absolute(largest) or url
    return full_size(url) if url else None


def full_size(url: str) -> str:
    for mark, replacement in SIZE_MARKS if len(url) <= MAX_URL_LENGTH else ():
        if mark.search(url):  # `sub` takes long to prepare a replacement
            url = mark.sub(replacement, url, 1)
    return url


@lru_cache(maxsize=256)
def is_thumbnail(url: str) -> bool:
    """Tell whether a URL says that its picture is small."""
    if sizes := STATED_SIZE.findall(url[-MAX_URL_LENGTH:]):
        return max(int(number) for size in sizes for number in size if number) < LEAST_WIDTH
    return THUMBNAIL_NAME.search(url[-MAX_URL_LENGTH:]) is not None


@lru_cache(maxsize=256)
def picture_key(url: str) -> str:
    """Return what the URLs of one picture's sizes share."""
    path, _, query = url[:MAX_URL_LENGTH].partition("//")[2].partition("?")
    folder, _, file = path.rpartition("/")
    if not PICTURE_FILE.search(file):
        return (
            f"{path}?{STATED_SIZE.sub('', '?' + query)}"
            if len(file) < LEAST_KEY_LENGTH or "url=" in query
            else path
        )
    name = SIZE_WORD.sub("", file.rpartition(".")[0])
    # PrestaShop numbers a picture's folder, and names each file after the product.
    number = re.search(r"/(\d+)-\w+$", folder)
    return f"{number[1]}/{name}" if number else name
