"""Hands the labels in the knowledge base to the trainer, for `caes train` and the web application."""

from caes_spiders.knowledge.database import Database
from caes_spiders.knowledge.lessons import learned_profile, page_labels
from caes_spiders.knowledge.pages import read_html, read_page
from caes_spiders.page import Page
from caes_spiders.profile import Profile
from caes_spiders.training.corrections import Report, learn

# Fitting grows with the square of the labelled pages, so only the newest count.
MAX_PAGES = 1000


def retrain(database: Database) -> list[Report]:
    with database.read() as connection:
        labelled = list(page_labels(connection).items())[-MAX_PAGES:]
        pages = (
            (Page(read_html(connection, page_id), read_page(connection, page_id).url), labels)
            for page_id, labels in labelled
        )
        return learn(pages, learned_profile(connection, Profile()))
