"""Opening the knowledge base for a user, with every correction in force."""

from caes_spiders.configuration import read_configuration
from caes_spiders.knowledge.database import Database
from caes_spiders.knowledge.lessons.labels import has_pending_labels


def open_corrected() -> Database:
    """Return the knowledge base. Earlier releases left their corrections out of the stored results."""
    database = Database()
    with database.read() as connection:
        is_behind = has_pending_labels(connection)
    if is_behind:
        # The extractors take a while to load.
        from caes_spiders.teaching.corrections import apply_pending
        from caes_spiders.user_profile import profile_for

        apply_pending(database, profile_for(read_configuration(), None))
    return database
