"""The page's own product as its JSON-LD, microdata and RDFa describe it."""

from caes_spiders.fields.stated.schema_offers import name_at, offer_things, read_offer
from caes_spiders.fields.stated.stated_offer import MAX_OFFERS, Offer, Statement, short_value
from caes_spiders.page import Page
from caes_spiders.page.declared import Thing, as_list, local_name, number_at, text_at
from caes_spiders.page.declared.own_product import likeness, words_of

PRODUCT_TYPES = (
    "ProductGroup", "Product", "product", "IndividualProduct", "SomeProducts", "ProductModel", "Book", "Car",
    "Vehicle", "Motorcycle", "VideoGame", "SoftwareApplication", "DietarySupplement", "Drug",
)  # fmt: skip
OTHER_PRODUCTS = (
    "hasVariant", "isRelatedTo", "isSimilarTo", "isAccessoryOrSparePartFor", "isConsumableFor", "item",
    "itemListElement",
)  # fmt: skip
OPTIONS = ("size", "color", "material", "pattern")
# Of several products, the page's own has a name at least this like the title, and nearly the likest.
LEAST_LIKENESS, LIKENESS_MARGIN = 0.45, 0.05
MAX_PRODUCTS, MAX_STATEMENTS, MAX_IMAGES = 500, 4, 40


def schema_statements(page: Page) -> list[Statement]:
    """Return a statement for each thing that describes the page's product. Each syntax may have one."""
    declared = page.declared
    products = own_products(page, gathered(page))
    statements = [read_product(page, product, like) for product, like in products]
    loose = declared.of_type("Offer", "AggregateOffer")
    if len(loose) == 1 and not any(statement.offers for statement in statements):
        statements.append(Statement("markup", offers=read_offers(page, {"offers": loose})))
    return statements


def gathered(page: Page) -> list[Thing]:
    """Return the products that are no part of another, each with the offers and variants that point at it."""
    declared = page.declared
    others = {
        id(part)
        for thing in declared.items
        for name in OTHER_PRODUCTS
        if name in thing
        for part in declared.parts(thing, name)
    }
    things = declared.of_type(*PRODUCT_TYPES)[:MAX_PRODUCTS]
    products = {id(thing): with_namesakes(page, thing) for thing in things if id(thing) not in others}
    for offer in declared.of_type("Offer", "AggregateOffer")[:MAX_PRODUCTS]:
        for target in declared.parts(offer, "itemOffered")[:1]:
            if id(target) in products and not target.get("offers"):
                products[id(target)].setdefault("offers", []).append(offer)
    holders = [product for product in products.values() if "offers" in product]
    for offer in (offer for product in holders for offer in offer_things(page, product)):
        for target in declared.parts(offer, "itemOffered")[:1]:
            if "offers" not in products.get(id(target), {}):
                products.pop(id(target), None)
    join_groups(page, products)
    return list(products.values())


def with_namesakes(page: Page, thing: Thing) -> Thing:
    """Return a copy of a thing with what other descriptions under the same id add to it."""
    namesakes = page.declared.items_by_id.get(str(thing.get("@id")), {})
    own = {name: value for name, value in thing.items() if value}
    return namesakes | own if namesakes.get("@type") in (None, thing.get("@type")) else own


def join_groups(page: Page, products: dict[int, Thing]) -> None:
    """Move each product that names its group into that group's variants."""
    by_code = {text_at(one, "productGroupID"): one for one in products.values() if "productGroupID" in one}
    for key, product in list(products.items()):
        named = page.declared.parts(product, "isVariantOf")[:1]
        code = text_at(product, "inProductGroupWithID") or text_at(next(iter(named), {}), "productGroupID")
        group = by_code.get(code) or next((products.get(id(one)) for one in named), None)
        if group is not None and group is not product:
            # The one variant that stands outside its group is the one whose page this is.
            is_alone = "hasVariant" in group and "@joined" not in group
            group["hasVariant"] = [*as_list(group.get("hasVariant")), product]
            group["@joined"] = product if is_alone else None
            del products[key]


def own_products(page: Page, products: list[Thing]) -> list[tuple[Thing, float]]:
    """Return the products that are named as the page is, each with that likeness."""
    rated = [(product, name_likeness(page, product)) for product in products]
    if len(rated) < 2:
        return rated
    best = max(like for _, like in rated)
    nameless = [(product, like) for product, like in rated if not names_of(page, product)]
    if best < LEAST_LIKENESS:
        return (nameless or (rated if len(rated) == 2 else []))[:1]
    named = [(product, like) for product, like in rated if like >= best - LIKENESS_MARGIN]
    return (named + nameless)[:MAX_STATEMENTS]


def names_of(page: Page, product: Thing) -> list[str]:
    things = (product, *page.declared.parts(product, "hasVariant")[:1])
    return [name for thing in things if (name := text_at(thing, "name"))]


def name_likeness(page: Page, product: Thing) -> float:
    titles = page.declared.title_words
    return max((likeness(words_of(name), titles) for name in names_of(page, product)), default=0.0)


def read_product(page: Page, product: Thing, like: float) -> Statement:
    variants = page.declared.parts(product, "hasVariant")[:MAX_OFFERS]
    # What a group leaves unsaid, its first variant says for it.
    first = variants[0] if variants else {}
    rated = (part for one in (product, first) for part in page.declared.parts(one, "aggregateRating"))
    rating = next(rated, {})
    whole = read_offer(page, product, product)
    whole.name = whole.name or text_at(first, "name")
    whole.id = short_value(text_at(product, "productID", "productId", "productGroupID"))
    brands = (name_at(page, one, name) for name in ("brand", "manufacturer") for one in (product, first))
    return Statement(
        "markup",
        whole,
        read_variants(page, product, variants) or read_offers(page, product),
        like,
        brand=next(filter(None, brands), None),
        description=text_at(product, "description") or text_at(first, "description"),
        category=text_at(product, "category"),
        images=images_of(page, product) or images_of(page, first),
        rating=number_at(rating, "ratingValue"),
        best_rating=number_at(rating, "bestRating"),
        review_count=number_at(rating, "reviewCount") or number_at(rating, "ratingCount", "reviewCount"),
    )


def read_offers(page: Page, product: Thing) -> list[Offer]:
    offers = []
    for thing in offer_things(page, product):
        offered = next(iter(page.declared.parts(thing, "itemOffered")), {})
        offers.append(offer := read_offer(page, offered, thing))
        offer.options = options_of(page, offered, ()) or options_of(page, thing, ())
    return offers


def read_variants(page: Page, group: Thing, variants: list[Thing]) -> list[Offer]:
    varied = tuple(local_name(one) for one in as_list(group.get("variesBy")) if isinstance(one, str))
    offers: dict[object, Offer] = {}
    for variant in variants:
        for thing in offer_things(page, variant) or [{}]:
            offer = read_offer(page, variant, thing)
            offer.options = options_of(page, variant, varied)
            offer.is_default = variant is group.get("@joined")
            offer.image = next(iter(images_of(page, variant)), None)
            # A variant with only a URL is another page's.
            if offer.name or offer.sku or offer.price:
                key = (offer.sku or offer.name, offer.url, offer.price, offer.seller, *offer.options.values())
                offers.setdefault(key, offer).is_default |= offer.is_default
    return list(offers.values())[:MAX_OFFERS]


def options_of(page: Page, variant: Thing, varied: tuple[str, ...]) -> dict[str, str]:
    options = {name: value for name in (*varied, *OPTIONS) if (value := short_value(text_at(variant, name)))}
    wanted = {name.lower() for name in (*varied, *OPTIONS, "colour")}
    for extra in page.declared.parts(variant, "additionalProperty")[:MAX_IMAGES]:
        name, value = (text_at(extra, "name") or "").lower(), short_value(text_at(extra, "value"))
        if name in wanted and value:
            options.setdefault(name, value)
    return options


def images_of(page: Page, product: Thing) -> list[str]:
    urls = []
    for image in as_list(product.get("image"))[:MAX_IMAGES]:
        thing = page.declared.resolved(image)
        urls.append(text_at(thing, "contentUrl", "url") if thing else text_at({"url": image}, "url"))
    return list(filter(None, map(page.absolute, urls)))
