"""`data`: the answer to a JSON Schema or a pydantic model."""

import json
from datetime import date
from decimal import Decimal
from enum import Enum

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from caes_spiders import Profile, extract, extract_site, learn_fields
from tests.support import pages

URL = "https://tarn.example/a/b"
TEXT, NUMBER, WHOLE, TRUTH = ({"type": name} for name in ("string", "number", "integer", "boolean"))
DAY, TEXTS = TEXT | {"format": "date"}, {"type": "array", "items": TEXT}


def page(main):
    return pages.article("Low Tide").replace("</h1>", f"</h1>{main}")


def record(**properties):
    return {"type": "object", "properties": properties}


def rows(**properties):
    return {"type": "array", "items": record(**properties)}


def data(html, **properties):
    return extract(html, URL, schema=record(**properties)).data


def markup(**properties):
    return f'<script type="application/ld+json">{json.dumps(properties)}</script>'


@pytest.mark.parametrize(
    ("name", "schema", "html", "value"),
    [
        ("title", TEXT, "", "Low Tide"),
        ("director", TEXT, "<p>Directed by Ana Ruiz</p>", "Ana Ruiz"),
        ("director", TEXT, "<p>Regie: Ana Ruiz</p>", "Ana Ruiz"),
        ("Regisseur", TEXT, "<p>Director: Ana Ruiz</p>", "Ana Ruiz"),
        ("x1", TEXT | {"title": "Director"}, "<p>Director: Ana Ruiz</p>", "Ana Ruiz"),
        ("who", TEXT | {"description": "The director of the film."}, "<p>Réalisation : Ana Ruiz</p>", "Ana Ruiz"),
        ("n", WHOLE | {"description": "How many people the dish serves"}, "<p>Portionen: 6</p>", 6),
        ("hull_material", TEXT, "<table><tr><th>Hull material</th><td>Oak</td></tr></table>", "Oak"),
        ("engine_type", TEXT, "<p>Engine: 2.0 diesel</p>", "2.0 diesel"),
        ("engine", TEXT, "<p>Engine type: 2.0 diesel</p>", "2.0 diesel"),
        ("numberOfBedrooms", WHOLE, "<p>3 beds · 2 baths</p>", 3),
        ("bathrooms", WHOLE, "<div><span>Beds</span><span>3</span></div><div><span>Baths</span><span>2</span></div>", 2),
        ("bathrooms", WHOLE, '<p><img alt="Bedrooms" src="/b.svg"> 3 <img alt="Bathrooms" src="/c.svg"> 2</p>', 2),
        ("bedrooms", WHOLE, "<p>Three bedrooms</p>", 3),
        ("berths", WHOLE, "<ul><li>6 berths</li><li>2 cabins</li></ul>", 6),
        ("mileage", WHOLE, "<p>Kilometerstand: 84.500 km</p>", 84500),
        ("weight_kg", NUMBER, "<p>Weight: 1,250 g</p>", 1.25),
        ("price_usd", NUMBER, "<p>Price: €12</p>", None),
        ("runtime_minutes", WHOLE, "<p>Running time: 1h 34m</p>", 94),
        ("rating", NUMBER, "<p>Rating: 7.9/10</p>", 7.9),
        ("rating", NUMBER | {"maximum": 5}, "<p>Rating: 7.9/10</p>", None),
        ("budget", NUMBER, "<p>Budget: $12 million</p>", 12_000_000),
        ("revenue", NUMBER, "<p>Revenue: £1.5bn</p>", 1_500_000_000),
        ("funding", NUMBER, "<p>Funding: $4.2M</p>", 4_200_000),
        ("population", WHOLE, "<p>Population: 3.4 million</p>", 3_400_000),
        ("followers", WHOLE, "<p>Followers: 12k</p>", 12_000),
        ("depth", NUMBER, "<p>Depth: 5 m</p>", 5),
        ("colour_temperature", WHOLE, "<p>Colour temperature: 2700 K</p>", 2700),
        ("salary_min", WHOLE, "<p>Gehalt: bis zu 60.000 €</p>", None),
        ("salary_max", WHOLE, "<p>Gehalt: bis zu 60.000 €</p>", 60_000),
        ("salary_max", WHOLE, "<p>The base salary range for this position is $180,000—$220,000 USD.</p>", 220_000),
        ("company", TEXT, '<p class="company-name">at Brightwell</p>', "Brightwell"),
        ("company", TEXT, '<p class="company-name">At Home</p>', "At Home"),
        ("model", TEXT, "<dl><dt>Modell</dt><dd>Octavia</dd></dl>", "Octavia"),
        ("opening_hours", TEXTS, "<h2>Opening hours</h2><table><tr><td>Mon to Fri</td><td>8:30 – 17:30</td></tr><tr><td>Sunday</td><td>Closed</td></tr></table>", ["Mon to Fri 8:30 – 17:30", "Sunday Closed"]),
        ("opening_hours", TEXTS, "<h2>Öffnungszeiten</h2><dl><dt>Montag bis Freitag</dt><dd>9–18</dd><dt>Samstag</dt><dd>9–13</dd></dl>", ["Montag bis Freitag 9–18", "Samstag 9–13"]),
        ("rating", NUMBER, "<p>1,204 reviews</p>", None),
        ("rating", NUMBER, markup(**{"@type": "Movie"}, aggregateRating={"ratingValue": 4.6, "ratingCount": 128}), 4.6),
        ("reviews", WHOLE, "<p>1,204 reviews</p>", 1204),
        ("comments", WHOLE, markup(**{"@type": "Article"}, headline="Low Tide", commentCount=7), 7),
        ("net_income", NUMBER, "<p>Net income: −US$40 million</p>", -40_000_000),
        ("height_cm", NUMBER, "<p>Height: 6 ft 2 in</p>", 187.96),
        ("weight_kg", NUMBER, "<p>Weight: 3 lb 4 oz</p>", 1.474),
        ("warranty_months", WHOLE, "<p>Warranty: 2 years</p>", 24),
        ("duration_weeks", WHOLE, "<p>Duration: 8 weeks</p>", 8),
        ("price_per_day", NUMBER, "<p>Price per day: €40</p>", 40),
        ("growth_percent", NUMBER, "<p>Growth: -4.5%</p>", -4.5),
        ("founded_year", WHOLE, "<p>Founded: March 3, 2011</p>", 2011),
        ("employees", WHOLE, "<p>Number of employees: 1,200</p>", 1200),
        ("reading_time_minutes", WHOLE, "<p>By Ann Lee · 4 min read</p>", 4),
        ("published_date", DAY, markup(**{"@type": "Article"}, headline="Low Tide", datePublished="2026-02-03"), "2026-02-03"),
        ("image_url", TEXT, markup(**{"@type": "Movie"}, name="Low Tide", image="https://tarn.example/a.jpg"), "https://tarn.example/a.jpg"),
        ("event_status", TEXT, markup(**{"@type": "Event"}, name="Low Tide", eventStatus="https://schema.org/EventCancelled"), "EventCancelled"),
        ("capacity", NUMBER, "<p>Capacity: 1 1/2 quarts</p>", 1.5),
        ("rating", NUMBER, "<p>Rating: 3/4 stars</p>", 3),
        ("size_mb", NUMBER, "<p>Size: 1.5 GB</p>", 1500),
        ("protein_g", NUMBER, markup(**{"@type": "Recipe"}, name="Low Tide", nutrition={"proteinContent": "12 g"}), 12),
        ("is_remote", TRUTH, markup(**{"@type": "JobPosting"}, title="Low Tide", jobLocationType="TELECOMMUTE"), True),
        ("colour", TEXT, '<p class="price_color">£23.50</p><p class="card-title-color">Mugs</p>', None),
        ("colour", TEXT, '<p class="product-color">Teal</p>', "Teal"),
        ("size", TEXT, '<a class="size" href="/guide">Chart</a><p class="badge-size">20%</p>', None),
        ("weight_kg", NUMBER, '<script>var state = {"product": {"weight": 1500}}</script>', None),
        ("weight_kg", NUMBER, "<table><tr><th>Weight (g)</th><td>1500</td></tr></table>", 1.5),
        ("image", TEXT, markup(**{"@type": "Movie"}, name="Low Tide", image="/a.jpg"), "https://tarn.example/a.jpg"),
        ("latitude", NUMBER, "<p>Latitude: 59.913868</p>", 59.913868),
        ("rating", NUMBER, "<p>Rating: 95%</p>", 95),
        ("rating", NUMBER | {"maximum": 5}, "<p>Rating: 95%</p>", None),
        ("floors", WHOLE, "<p>Floors: 2.5</p>", None),
        ("year", WHOLE, "<p>Year: 1998</p>", 1998),
        ("deadline", DAY, "<p>Closing date: 4th March 2026</p>", "2026-03-04"),
        ("deadline", DAY, "<p>Closing date: soon</p>", None),
        ("furnished", TRUTH, "<p>Furnished: No</p>", False),
        ("parking", TRUTH, "<ul><li>Garden</li><li>Parking</li></ul>", True),
        ("has_parking", TRUTH, "<ul><li>Garden</li><li>No parking</li></ul>", False),
        ("parking", TRUTH, "", None),
        ("transmission", {"enum": ["Manual", "Automatic"]}, "<p>Getriebe: Automatik</p>", "Automatic"),
        ("mode", {"enum": ["remote", "on_site", "hybrid"]}, "<p>Leeds · On-site</p>", "on_site"),
        ("fuel", {"enum": ["petrol", "diesel"]}, "<p>Fuel: electric</p>", None),
        ("code", TEXT | {"pattern": "^[A-Z]{2}-"}, "<p>Code: 12345</p>", None),
        ("website", TEXT | {"format": "uri"}, "<p>Website: www.weir.example</p>", "https://www.weir.example"),
        ("genres", TEXTS, "<p>Genre: Drama, Comedy</p>", ["Drama", "Comedy"]),
        ("cast", TEXTS, "<h2>Cast</h2><ul><li>Ann Lee</li><li>Bo Chan</li></ul><h2>Crew</h2><ul><li>Cy Roy</li></ul>", ["Ann Lee", "Bo Chan"]),
        ("awards", TEXTS | {"maxItems": 1}, "<h2>Awards</h2><ul><li>Best film</li><li>Best score</li></ul>", ["Best film"]),
        ("cast", TEXTS, markup(**{"@type": "Movie"}, actor=[{"name": "Ann Lee"}, {"name": "Bo Chan"}]), ["Ann Lee", "Bo Chan"]),
        ("cast", TEXTS, "", None),
        ("salary", NUMBER, "<p>The bridge will cost £40,000.</p>", None),
        ("battery_weight", TEXT | {"description": "The weight of the battery"}, "<p>Weight: 2 kg</p>", None),
        ("deck", TEXT, '<script>window.state = {"listing": {"deck": "Teak"}}</script>', "Teak"),
    ],
)  # fmt: skip
def test_a_value_has_its_type_and_comes_from_the_page(name, schema, html, value):
    found = data(page(html), **{name: schema})[name]
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(("language", "value"), [("es", 200_000), ("cs", 200_000_000)])
def test_the_language_says_what_a_word_of_scale_means(language, value):
    html = f'<html lang="{language}"><h1>Casa</h1><p>Price: 200 mil €</p>'
    assert data(html, asking_price=NUMBER) == {"asking_price": value}


def test_a_schema_agrees_with_the_product():
    html = pages.framed(
        "Orla Kettle K2",
        """<h1>Orla Kettle K2</h1><p class="price">€39.90</p><p>In stock</p><button>Add to cart</button>
        <h2>You may also like</h2><a href="/mug">Mug <span class="old-price">€9.90</span> €7.90</a>""",
        markup(**{"@type": "Product"}, name="Orla Kettle K2", aggregateRating={"ratingValue": 4.63}),
    )
    asked = data(html, name=TEXT, price=NUMBER, original_price=NUMBER, rating=NUMBER, in_stock=TRUTH)
    assert asked == {
        "name": "Orla Kettle K2",
        "price": 39.9,
        "original_price": None,
        "rating": 4.63,
        "in_stock": True,
    }


def test_priced_cards_answer_a_schema_of_which_they_fill_little():
    names = ["Oak tray", "Ash spoon", "Elm bowl", "Yew ladle"]
    cards = "".join(
        f'<li class="product"><div class="image">Quick view</div><h3><a href="/p/{n}">{name}</a></h3>'
        f'<p class="price">€{n + 10}.50</p>'
        f'<span class="rating">(21{n})</span><button>Add to cart</button></li>'
        for n, name in enumerate(names)
    )
    html = pages.framed("Kitchen", f"<h1>Kitchen</h1><ul>{cards}</ul>")
    asked = rows(name=TEXT, price=NUMBER, sku=TEXT, image_url=TEXT, rating=NUMBER, brand=TEXT)
    assert data(html, products=asked)["products"] == [
        {"name": name, "price": n + 10.5, "sku": None, "image_url": None, "rating": None, "brand": None}
        for n, name in enumerate(names)
    ]


def test_the_heading_of_a_part_is_not_the_title():
    html = """<title>Max by Ann Lee (Hardcover): Tarn Books</title><h2>Max</h2><p>by Ann Lee</p>
    <p>€12.50</p><div class="availability_title">In Stock.</div><p>A novel about a flock and its last flight.</p>"""
    assert data(html, title=TEXT) == {"title": "Max"}


def test_each_review_has_its_own_rating():
    reviews = [
        {"author": name, "reviewRating": {"ratingValue": stars}} for name, stars in (("Ann", 5), ("Bo", 3))
    ]
    html = page(markup(**{"@type": "Movie"}, name="Low Tide", review=reviews))
    assert data(html, reviews=rows(author=TEXT, rating=WHOLE)) == {
        "reviews": [{"author": "Ann", "rating": 5}, {"author": "Bo", "rating": 3}]
    }


def test_a_card_gives_its_role_its_linked_email_and_its_bullets():
    people = [("Ann Lee", "Chief Executive"), ("Bo Chan", "Head of Sales"), ("Cy Roy", "Engineer")]
    cards = "".join(
        f'<div class="card"><img src="/{n}.jpg"><h3>{name}</h3><p>{role}</p><a href="mailto:p{n}@tarn.example">Email</a>'
        f"<ul><li>{n + 2} years here</li><li>Speaks French</li></ul></div>"
        for n, (name, role) in enumerate(people)
    )
    html = pages.framed("Our team", f"<h1>Our team</h1><div>{cards}</div>")
    assert data(html, people=rows(name=TEXT, role=TEXT, email=TEXT, features=TEXTS))["people"] == [
        {
            "name": name,
            "role": role,
            "email": f"p{n}@tarn.example",
            "features": [f"{n + 2} years here", "Speaks French"],
        }
        for n, (name, role) in enumerate(people)
    ]


def test_nested_objects_take_their_parts_from_their_owner():
    author = {"@type": "Person", "name": "Ann Lee", "url": "https://tarn.example/ann"}
    html = page(
        "<p>Salary: €3,000 – €3,500 a month</p>"
        + markup(**{"@type": "Article"}, headline="Low Tide", author=author)
    )
    assert data(
        html,
        author=record(name=TEXT, url=TEXT),
        salary=record(min=WHOLE, max=WHOLE, currency=TEXT, period=TEXT),
        seller=record(name=TEXT, url=TEXT, rating=NUMBER),
    ) == {
        "author": {"name": "Ann Lee", "url": "https://tarn.example/ann"},
        "salary": {"min": 3000, "max": 3500, "currency": "EUR", "period": "month"},
        "seller": None,
    }


def test_a_product_s_own_fields_answer_by_any_name():
    html = pages.product(sku="K2", brand="Orla", specs={"Capacity": "1.7 l"})
    asked = {
        "product_name": TEXT,
        "cost": NUMBER,
        "currency": TEXT,
        "in_stock": TRUTH,
        "Marke": TEXT,
        "capacity": NUMBER,
    }
    found = data(
        html, **asked, salary=NUMBER, shipping=record(price=NUMBER), reviews=rows(author=TEXT, text=TEXT)
    )
    assert list(found.values()) == ["Orla Kettle K2", 39.9, "EUR", True, "Orla", 1.7, None, None, None]


def test_a_list_of_objects_reads_the_records_and_what_each_shows():
    html = pages.product_list([1, 2, 3]).replace("<button>", "<p>Power: 2200 W</p><button>", 2)
    found = data(html, products=rows(name=TEXT, price=NUMBER, url=TEXT, power=WHOLE))["products"]
    assert found == [
        {
            "name": f"Orla Kettle K{n}",
            "price": 10 * n + 9.9,
            "url": f"https://tarn.example/p/{n}",
            "power": power,
        }
        for n, power in ((1, 2200), (2, 2200), (3, None))
    ]


@pytest.mark.parametrize(
    ("html", "schema", "expected"),
    [
        (
            """<table><tr><th>Stadt</th><th>Founded</th><th>Population (2021)</th></tr><tr><td>Ely</td><td>1109</td><td>20,574</td></tr>
            <tr><td>Wells</td><td>–</td><td>11,145</td></tr></table>""",
            {"towns": rows(city=TEXT, population=WHOLE, founded=WHOLE)},
            [{"city": "Ely", "population": 20574, "founded": 1109}, {"city": "Wells", "population": 11145, "founded": None}],
        ),
        (
            markup(**{"@type": "FAQPage"}, mainEntity=[{"@type": "Question", "name": "When?", "acceptedAnswer": {"text": "In May."}}]),
            {"faq": rows(question=TEXT, answer=TEXT)},
            [{"question": "When?", "answer": "In May."}],
        ),
        (
            """<h2>Speakers</h2><ul><li><a href="/ann">Ann Lee</a><p>Company: Orla</p></li><li><a href="/bo">Bo Chan</a></li></ul>""",
            {"speakers": rows(name=TEXT, company=TEXT)},
            [{"name": "Ann Lee", "company": "Orla"}, {"name": "Bo Chan", "company": None}],
        ),
        (
            "<h2>Ingredients</h2><ul><li>200 g flour</li><li>1½ cups of milk</li><li>2 eggs</li><li>2 1/4 tsp yeast</li></ul>",
            {"ingredients": rows(name=TEXT, quantity=NUMBER, unit=TEXT)},
            [{"name": "flour", "quantity": 200, "unit": "g"}, {"name": "milk", "quantity": 1.5, "unit": "cups"}, {"name": "eggs", "quantity": 2, "unit": None},
             {"name": "yeast", "quantity": 2.25, "unit": "tsp"}],
        ),
        ("<table><tr><th>Day</th><th>Tide</th></tr><tr><td>Mon</td><td>low</td></tr></table>", {"jobs": rows(title=TEXT, salary=NUMBER)}, None),
    ],
    ids=["table", "markup", "named list", "measures", "none"],
)  # fmt: skip
def test_a_list_of_objects_reads_a_table_the_markup_or_a_named_list(html, schema, expected):
    assert list(data(page(html), **schema).values()) == [expected]


class Level(Enum):
    EASY, HARD = "easy", "hard"


class Guide(BaseModel):
    name: str


class Walk(BaseModel):
    title: str
    km: float | None = Field(None, description="Distance")
    difficulty: Level | None = None
    price: Decimal | None = None
    starts: date | None = None
    guide: Guide | None = None
    highlights: list[str] | None = None


def test_a_pydantic_model_accepts_its_own_answer():
    facts = "Distance: 12.5 km", "Difficulty: Easy", "Price: £9.50", "Starts: 3 May 2026", "Guide: Ann Lee"
    html = page("".join(f"<p>{fact}</p>" for fact in facts))
    [result] = extract_site([(html, URL)], schema=Walk)
    assert Walk(**result.data) == Walk(
        title="Low Tide",
        km=12.5,
        difficulty="easy",
        price="9.5",
        starts="2026-05-03",
        guide={"name": "Ann Lee"},
    )
    assert extract(html).data is None


def test_one_taught_example_overrides_the_name_on_its_site():
    def boat(berths, extras):
        items = "".join(f"<li>{one}</li>" for one in extras)
        return page(f'<p>Berths: 99</p><p class="sleeps">{berths}</p><ul class="kit">{items}</ul>')

    taught = learn_fields([(boat(4, ["Radar", "Dinghy"]), URL, {"berths": "4", "extras": "Radar"})])
    schema, html = record(berths=WHOLE, extras=TEXTS), boat(6, ["Winch", "Stove", "Awning"])
    results = [
        extract(html, url, schema=schema, profile=Profile(fields=taught)).data
        for url in (URL, "https://b.example/")
    ]
    assert results == [{"berths": 6, "extras": ["Winch", "Stove", "Awning"]}, {"berths": 99, "extras": None}]


class Tree(BaseModel):
    children: list["Tree"]


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        (Tree, "contains itself"),
        ({"$ref": "#"}, "refers to itself"),
        (record(a={"$ref": "https://schemas.example/a.json"}), "fetches no schema"),
        (record(a={"$ref": "#/$defs/gone"}), "not in the schema"),
        (record(a={"type": "text"}), "'a' has the type 'text'"),
        (record(a={"not": TEXT}), "uses not"),
        (record(a={"anyOf": [record(b=TEXT), TEXT]}), "combines several"),
        (record(a={"type": "array", "items": TEXTS}), "list of lists"),
        (record(a={"type": "object"}), "'a' names no properties"),
        (record(a=TEXT | {"pattern": "(?=a)"}), "RE2"),
        (record(a=NUMBER | {"minimum": "1"}), "must be a number"),
        (record(**{f"a{n}": TEXT for n in range(300)}), "over 200"),
        (record(a="string"), "must be an object"),
        (TEXTS, "describes an object"),
        ("price", "as a dict"),
    ],
)
def test_an_unsupported_or_endless_schema_is_refused_with_its_cause(schema, cause):
    with pytest.raises(ValueError, match=cause):
        extract("<p>Hello</p>", schema=schema)


NAMES = [
    "salary_max",
    "currency",
    "total_minutes",
    "ends",
    "area_unit",
    "weight_kg",
    "address",
    "phones",
    "steps",
    "-a",
    "x y",
]
PIECES = ["Salary", "Total time", "When", "Weight", ":", " ", "<p>", "<li>", "<h2>", "</h2>", "Steps", "€", "k", "-", "1", "0", "31",
          "2026", "June", "½", "h", ".", ",", "PT", "M", "İ", "<td>", "<table>", "٣", "²", "pm"]  # fmt: skip
SCHEMAS = [
    TEXT,
    NUMBER,
    WHOLE,
    TRUTH,
    DAY,
    TEXTS,
    TEXT | {"format": "date-time"},
    rows(name=TEXT, price=NUMBER),
]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.dictionaries(st.sampled_from(NAMES), st.sampled_from(SCHEMAS), min_size=3),
    st.lists(st.sampled_from(PIECES), max_size=30),
)
def test_any_page_gives_every_property_in_its_type(properties, pieces):
    types = {"string": str, "number": int | float, "integer": int, "boolean": bool, "array": list}
    found = data("<p>" + "".join(pieces), **properties)
    assert list(found) == list(properties)
    assert all(
        value is None or isinstance(value, types[properties[name]["type"]]) for name, value in found.items()
    )
