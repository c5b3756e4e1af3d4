"""E-mail addresses and valid phone numbers, from all of the page: they mostly stand in its footer."""

import re
from urllib.parse import unquote

from caes_spiders.classify.view import View
from caes_spiders.text.data import load_data

EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@(?:[\w-]{1,63}\.){1,5}[^\W\d_]{2,24}\b")
FILE_NAME = re.compile(r"\.(?:png|jpe?g|gif|webp|svg)$")
# The phone library reads some thousands of characters in a millisecond, so only lines with digits go to it.
MANY_DIGITS = re.compile(r"(?:\d[ ()./-]{0,3}){7}")
MAX_TEXT_LENGTH = 50_000


def find_contacts(view: View) -> list[str]:
    """Return e-mail addresses in lower case, then phone numbers in E.164 form."""
    import phonenumbers  # slow to load, and seldom asked for

    page, language = view.page, view.language
    addresses = (page.attribute(node, "href") for node in page.nodes("a"))
    links = [
        unquote(address.partition(":")[2].partition("?")[0])
        for address in addresses
        if address.lower().startswith(("mailto:", "tel:"))
    ]
    lines = links + [line for block in page.blocks for _, line in page.lines_of(block)]
    emails = [
        email.lower()
        for line in lines
        if "@" in line
        for email in EMAIL.findall(line)
        if not FILE_NAME.search(email)
    ]
    ending = (page.site or "").rsplit(".", 1)[-1].upper().replace("UK", "GB")
    country = (
        ending
        if ending in phonenumbers.SUPPORTED_REGIONS
        else load_data("contacts")["countries"].get(language or "", (language or "").upper())
    )
    matches = phonenumbers.PhoneNumberMatcher(
        " ; ".join(filter(MANY_DIGITS.search, lines))[:MAX_TEXT_LENGTH], country
    )
    phones = [
        phonenumbers.format_number(match.number, phonenumbers.PhoneNumberFormat.E164) for match in matches
    ]
    return list(dict.fromkeys(emails + phones))
