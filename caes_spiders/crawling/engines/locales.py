"""A search's language and country, as the standards spell them. Each engine translates them further."""

from collections.abc import Mapping
from typing import NamedTuple

from babel.core import get_global

# Where Chinese is written in traditional characters.
TRADITIONAL = ("hant", "tw", "hk", "mo")


class Locale(NamedTuple):
    language: str | None
    """ISO 639, in lower case."""
    country: str | None
    """ISO 3166, in lower case: the one asked for, or else the one in a language such as `pt-br`."""
    spellings: tuple[str, ...] = ()
    """The language from its most to its least exact form, such as `pt-br` and `pt`."""

    def language_in(self, translations: Mapping[str, str]) -> str | None:
        """Return the language as a service calls it."""
        return next((translations[name] for name in self.spellings if name in translations), self.language)


def read_locale(lang: str | None, country: str | None) -> Locale:
    language, _, subtag = (lang or "").partition("-")
    country = country or (subtag if len(subtag) == 2 else None)
    country = "gb" if country == "uk" else country
    if not language:
        return Locale(None, country)
    variety = subtag or country
    exact = "zh-hant" if language == "zh" and variety in TRADITIONAL else f"{language}-{variety}"
    return Locale(language, country, (exact, language))


def usual_language(country: str) -> str | None:
    """Return the language that most people in a country use, if it is a country."""
    speakers = get_global("territory_languages").get(country.upper(), {})
    most = max(speakers, key=lambda name: speakers[name]["population_percent"], default=None)
    return most and most.partition("_")[0]
