"""The profile that a user's settings and knowledge base give, for crawls and commands alike."""

from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import Any

from caes_spiders.extraction.extractors import EXTRACTORS
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.profile import Profile
from caes_spiders.settings.configuration import Configuration
from caes_spiders.store.database import OFF, Database
from caes_spiders.store.lessons import learned_profile


def open_database(configuration: Configuration) -> Database | None:
    """Return the knowledge base, or None where storage is switched off."""
    given = configuration.database_url
    return None if (given or "").lower() in OFF else Database(given)


def profile_for(configuration: Configuration, database: Database | None) -> Profile:
    """Return the options that the settings give, with all that the knowledge base has learned."""
    profile = Profile(
        noise=configuration.noise,
        extractors=own_extractors(configuration.extractors),
        depth_threshold=configuration.depth_threshold,
    )
    if database is None:
        return profile
    with database.read() as connection:
        return learned_profile(connection, profile)


def own_extractors(paths: Mapping[str, Any]) -> dict[str, Callable[..., Any]]:
    try:
        extractors = {name: path if callable(path) else resolve_name(path) for name, path in paths.items()}
    except (ValueError, TypeError, AttributeError, ImportError) as error:
        raise CaesError(f'CAES_EXTRACTORS is JSON like {{"name": "module.function"}}: {error}.') from error
    for name, extractor in extractors.items():
        if name in EXTRACTORS or not name.isidentifier() or not callable(extractor):
            raise CaesError(f"In CAES_EXTRACTORS, {name!r} needs a one-word name of its own, and a function.")
    return extractors
