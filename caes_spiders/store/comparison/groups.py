"""The stored groups of offers. A new offer is matched only with the few groups that are like it."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Connection, delete, select, update

from caes_spiders.demo import is_sample
from caes_spiders.offers.comparison.members import Member
from caes_spiders.offers.matching import group_offers
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import add, in_batches, rows_among, upsert
from caes_spiders.store.comparison.members import as_members, group_members, offers_at
from caes_spiders.store.comparison.word_index import likely_owners, terms_in, write_terms
from caes_spiders.store.packing import INDEXED_LENGTH, words_of_offer
from caes_spiders.store.run_index import place_of, reindex_products


def renew_members(connection: Connection, products: Collection[str], offers: Iterable[StoredOffer]) -> None:
    """Make these the members from those shops' products. One that is new or renamed has no group yet."""
    old = {row.key: row for row in rows_among(connection, t.members.c.product, products)}
    rows = [
        {
            "key": offer["key"],
            "product": offer["product_key"],
            "site": offer["site"],
            "name": offer["name"][:INDEXED_LENGTH].casefold(),
            "words": words_of_offer(offer),
        }
        for offer in offers
    ]
    kept = {row["key"] for row in rows if row["key"] in old and old[row["key"]].words == row["words"]}
    for keys in in_batches(old.keys() - kept):
        connection.execute(delete(t.members).where(t.members.c.key.in_(keys)))
    add(connection, t.members, [row for row in rows if row["key"] not in kept])
    describe_groups(connection, {row.group_id for row in old.values() if row.key not in kept} - {None})


def dissolve(connection: Connection, groups: Collection[int]) -> None:
    """Let these groups' members wait to be matched again."""
    connection.execute(update(t.members).where(t.members.c.group_id.in_(groups)).values(group_id=None))
    describe_groups(connection, groups)


def waiting_keys(connection: Connection, limit: int) -> Sequence[str]:
    """Return members with no group, by name, so that one product's offers mostly come together."""
    waiting = select(t.members.c.key).filter_by(group_id=None).order_by(t.members.c.name)
    return connection.scalars(waiting.limit(limit)).all()


def regroup(connection: Connection, keys: Collection[str]) -> None:
    """Match these members anew, among the groups that are like them. A group that gains none stays."""
    rows = {row.key: row for row in rows_among(connection, t.members.c.key, keys)}
    new = as_members(connection, list(offers_at(connection, rows).values()))
    near = likely_owners(connection, t.group_terms, [row.words for row in rows.values()])
    around = group_members(connection, near | pinned_groups(connection, new))
    old_groups = {member.offer["key"]: group for group, members in around.items() for member in members}
    others = [member for members in around.values() for member in members if member.offer["key"] not in rows]
    # An offer that has gone meanwhile is alone until the queue of changes removes it.
    moves = {key: new_id() for key in rows}
    for members in matched([*new, *others]):
        if any(member.offer["key"] in rows for member in members):
            moves |= dict.fromkeys((member.offer["key"] for member in members), new_id())
    upsert(connection, t.members, [{"key": key, "group_id": group} for key, group in moves.items()])
    left = {old_groups.get(key) for key in moves} | {row.group_id for row in rows.values()}
    describe_groups(connection, {*moves.values(), *filter(None, left)})
    reindex_products(connection, {key.partition("-")[0] for key in moves})


def new_id() -> int:
    return secrets.randbits(62) + 1


def pinned_groups(connection: Connection, members: Iterable[Member]) -> set[int]:
    """Return the groups that hold an offer which the user has joined to one of these."""
    pinned = rows_among(connection, t.pins.c.pin, {member.pin for member in members if member.pin})
    rows = rows_among(connection, t.members.c.product, {row.product for row in pinned})
    return {row.group_id for row in rows if row.group_id}


def matched(members: Sequence[Member]) -> list[list[Member]]:
    """Return each product's offers. The invented sample shops never share a product with real ones."""
    groups = []
    for of_samples in (False, True):
        some = sorted(
            (one for one in members if is_sample(one.offer["site"]) == of_samples),
            key=lambda one: one.offer["key"],
        )
        found = group_offers([member.read for member in some], [member.pin for member in some])
        groups += [[some[index] for index in group] for group in found]
    return groups


def describe_groups(connection: Connection, groups: Collection[int]) -> None:
    """Store each group's place in the list and its terms, or delete it where it has no member left."""
    members = defaultdict(list)
    for row in rows_among(connection, t.members.c.group_id, groups):
        members[row.group_id].append(row)
    for some in in_batches(groups):
        connection.execute(delete(t.product_groups).where(t.product_groups.c.id.in_(some)))
    add(connection, t.product_groups, [{"id": group, **place_of(rows)} for group, rows in members.items()])
    terms = {
        group: {term for row in members.get(group, ()) for term in terms_in(row.words)} for group in groups
    }
    write_terms(connection, t.group_terms, terms)
