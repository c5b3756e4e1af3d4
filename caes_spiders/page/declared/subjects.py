"""Which of the things that a page declares are no part of another."""

from caes_spiders.page.declared.marked_things import Thing, as_list, types_of

# These lead from a page, or a review, to what it is about.
SUBJECT_KEYS = ("mainEntity", "about", "itemReviewed")


def outermost(things: list[Thing], but_under: tuple[str, ...] = ()) -> list[Thing]:
    """Return the typed things that no other holds, or holds only under one of some keys."""
    held = (value for thing in things for key, value in thing.items() if key not in but_under)
    parts = {id(part) for value in held if not isinstance(value, str) for part in as_list(value)}
    return [thing for thing in things if id(thing) not in parts and types_of(thing)]


def subjects(things: list[Thing]) -> list[Thing]:
    """Return the things that a page may be about."""
    return outermost(things, (*SUBJECT_KEYS, "@graph"))
