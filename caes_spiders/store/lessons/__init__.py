"""What users teach, a module a kind, and all of it as a profile for the analysis."""

from dataclasses import replace

from sqlalchemy import Connection

from caes_spiders.schema.profile import Profile
from caes_spiders.store.dictionary import read_dictionary
from caes_spiders.store.entities import read_gazetteer
from caes_spiders.store.lessons.fields import read_examples
from caes_spiders.store.lessons.labels import page_labels, template_labels
from caes_spiders.store.lessons.patterns import list_patterns
from caes_spiders.store.lessons.ratings import rating_counts
from caes_spiders.store.lessons.topics import all_topics, check_topic, own_topics
from caes_spiders.store.lessons.trainings import shared_training
from caes_spiders.store.sources import rank_sources

__all__ = ["all_topics", "check_topic", "learned_profile"]


def learned_profile(connection: Connection, base: Profile) -> Profile:
    """Return the profile with all that the knowledge base has learned."""
    sources = rank_sources(connection)
    return replace(
        base,
        ratings=rating_counts(connection),
        patterns=[(one["topic"], one["name"], one["expression"]) for one in list_patterns(connection)],
        topics=own_topics(connection),
        template_labels=template_labels(connection),
        page_labels=page_labels(connection),
        training=shared_training(connection, base.models),
        fields=[*base.fields, *read_examples(connection)],
        terms=read_dictionary(connection),
        gazetteer=read_gazetteer(connection),
        white_list=frozenset(source.site for source in sources if source.list == "white"),
        black_list=frozenset(source.site for source in sources if source.list == "black"),
    )
