"""E-mail addresses and valid phone numbers, from all of the page: they mostly stand in its footer."""

import re
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

from babel.core import get_global

from caes_spiders.classify.view import View
from caes_spiders.text.data import phrases
from caes_spiders.text.letters import words_in

EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@(?:[\w-]{1,63}\.){1,5}[^\W\d_]{2,24}\b")
FILE_NAME = re.compile(r"\.(?:png|jpe?g|gif|webp|svg)$")
# The phone library reads some thousands of characters in a millisecond, so only lines with digits go to it.
MANY_DIGITS = re.compile(r"(?:\d[ ()./-]{0,3}){7}")
MAX_TEXT_LENGTH, MAX_NAME_LENGTH = 50_000, 60


def find_contacts(view: View) -> list[str]:
    """Return e-mail addresses in lower case, then phone numbers in E.164 form."""
    page = view.page
    lines = linked_contacts(page.values_of("href").values())
    lines += [line for block in page.blocks for _, line in page.lines_of(block)]
    phones = phones_in(" ; ".join(filter(MANY_DIGITS.search, lines))[:MAX_TEXT_LENGTH], view)
    emails = emails_in("\n".join(line for line in lines if "@" in line))
    return list(dict.fromkeys([*emails, *phones.values()]))


def linked_contacts(urls: Iterable[str]) -> list[str]:
    """Return whom the `mailto:` and `tel:` links among these reach."""
    own = (url for url in urls if url.lower().startswith(("mailto:", "tel:")))
    return [unquote(url.partition(":")[2].partition("?")[0]) for url in own]


def is_contact_page(view: View) -> bool:
    """Tell a contact page or an imprint by its headline, the end of its URL or its markup."""
    path = urlsplit(view.page.known_url or "").path.rstrip("/").rpartition("/")[2].partition(".")[0]
    names = (" ".join(words_in(name[:MAX_NAME_LENGTH])) for name in (view.title or "", unquote(path)))
    is_named = any(name in phrases("contacts", "pages") for name in names)
    return is_named or "ContactPage" in view.page.declared.items_by_type


def emails_in(text: str) -> list[str]:
    return [email.lower() for email in EMAIL.findall(text) if not FILE_NAME.search(email)]


def phones_in(text: str, view: View) -> dict[str, str]:
    """Return each number as written, with its E.164 form. The domain or the language gives the country."""
    if not MANY_DIGITS.search(text):
        return {}
    from phonenumbers import SUPPORTED_REGIONS, PhoneNumberFormat, PhoneNumberMatcher, format_number

    ending = (view.page.site or "").rpartition(".")[2].upper().replace("UK", "GB")
    likeliest = str(get_global("likely_subtags").get(view.language or "", ""))[-2:]  # "da" gives "da_Latn_DK"
    matches = PhoneNumberMatcher(text, ending if ending in SUPPORTED_REGIONS else likeliest)
    return {match.raw_string: format_number(match.number, PhoneNumberFormat.E164) for match in matches}
