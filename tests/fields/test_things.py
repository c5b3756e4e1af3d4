"""Recipes, jobs, events, properties and businesses, with markup and without."""

import json

import pytest

from caes_spiders import Profile, extract
from caes_spiders.schema.things import Kind, kinds
from caes_spiders.text.urls import page_key
from tests.support import pages


def page(title, main, markup=None, language="en"):
    head = f'<script type="application/ld+json">{json.dumps(markup)}</script>' if markup else ""
    return pages.framed(f"{title} | Tarn", f"<h1>{title}</h1>{main}", head).replace(
        '"en"', f'"{language}"', 1
    )


def thing(*arguments, url="https://tarn.example/a/b", **more):
    result = extract(page(*arguments, **more), url)
    assert result.thing is None or result.product is None
    return result.thing


def listed(*items, tag="ul"):
    return f"<{tag}>{''.join(f'<li>{item}</li>' for item in items)}</{tag}>"


INGREDIENTS = ["200 g flour", "2 eggs", "300 ml milk", "1 tbsp butter", "a pinch of salt"]
STEPS = [
    "Whisk the flour, eggs and milk to a batter.",
    "Heat the butter in a pan.",
    "Fry until golden, and serve.",
]
PANCAKES = {
    "type": "recipe", "name": "Pancakes", "ingredients": INGREDIENTS, "steps": STEPS, "servings": 4, "total_minutes": 75,
}  # fmt: skip
RECIPE = f"""<p>Prep time: 15 mins</p><p>Cook time: 1 hr</p><p>Serves 4</p><h2>Ingredients</h2>{listed(*INGREDIENTS)}
<h2>Method</h2>{listed(*STEPS, tag="ol")}<h2>Notes</h2>{listed("They freeze well.", "Use oat milk if you like.")}"""


@pytest.mark.parametrize(
    "main",
    [
        RECIPE,
        f"""<div><span>Total time</span><span>1 h 15 min</span></div><div><b>4</b> servings</div>
        <p><b>Ingredients:</b><br>{"<br>".join(INGREDIENTS)}</p><p><b>Directions:</b></p>
        {"".join(f"<p>{n}. {step}</p>" for n, step in enumerate(STEPS, 1))}""",
        f"""<p>Ready in 75 minutes · Makes 4</p><h2>Ingredients</h2><h3>For the batter</h3>{listed(*INGREDIENTS[:3])}
        <h3>For the pan</h3>{listed(*INGREDIENTS[3:])}<h2>Instructions</h2>
        {"".join(f"<div class=s><h3>Step {n}</h3><p>{step}</p></div>" for n, step in enumerate(STEPS, 1))}""",
    ],
    ids=["lists", "lines", "groups"],
)
def test_a_recipe_needs_no_markup(main):
    assert thing("Pancakes", main) == PANCAKES


def test_a_recipe_s_markup_may_have_sections_and_html():
    steps = [{"@type": "HowToStep", "text": f"<p>{step}</p>"} for step in STEPS]
    markup = {
        "@type": "Recipe", "name": "Pancakes", "recipeIngredient": INGREDIENTS, "recipeYield": ["4", "4 people"],
        "recipeInstructions": [{"@type": "HowToSection", "name": "Batter", "itemListElement": steps}],
        "totalTime": "PT1H15M", "author": {"@type": "Person", "name": "Ann Lee"},
    }  # fmt: skip
    assert thing("Pancakes", "<p>Our favourite.</p>", {"@graph": [markup]}) == PANCAKES


JOB = {
    "@type": "JobPosting", "title": "Data Engineer", "datePosted": "2026-03-04T09:00:00Z", "employmentType": "FULL_TIME",
    "hiringOrganization": {"@type": "Organization", "name": "Tarn & Co"}, "description": "<p>Build the pipelines that feed our pricing team.</p>",
    "jobLocation": {"@type": "Place", "address": {"streetAddress": "1 Mill Lane", "addressLocality": "Leeds"}},
    "baseSalary": {"currency": "GBP", "value": {"minValue": 55000, "maxValue": 65000, "unitText": "YEAR"}},
}  # fmt: skip
EVENT = {
    "@type": "MusicEvent", "name": "The Weir Quartet", "startDate": "2026-06-12T19:30+01:00", "endDate": "2026-06-12T22:00+01:00",
    "location": {"@type": "Place", "name": "Corn Hall", "address": {"streetAddress": "4 Market Street", "addressLocality": "Ely"}},
    "offers": {"@type": "Offer", "price": "18.50", "priceCurrency": "GBP"},
}  # fmt: skip
HOUSE = {
    "@type": "RealEstateListing", "name": "Stone cottage", "offers": {"price": 325000, "priceCurrency": "EUR"},
    "mainEntity": {
        "@type": "House", "numberOfBedrooms": 3, "numberOfBathroomsTotal": 2, "address": "7 Quay Road, Cork",
        "floorSize": {"@type": "QuantitativeValue", "value": 104.5, "unitCode": "MTK"},
    },
}  # fmt: skip
BAKERY = {
    "@type": "Bakery", "name": "Rye & Rise", "telephone": "+44 20 7946 0018", "email": "Hello@rye.example",
    "address": {"streetAddress": "12 High Street", "addressLocality": "London", "postalCode": "N1 9GU"},
    "openingHoursSpecification": [{"dayOfWeek": ["https://schema.org/Monday"], "opens": "08:00:00", "closes": "17:00:00"}],
}  # fmt: skip
DUTIES = f"<h2>Responsibilities</h2>{listed('Build pipelines', 'Run the warehouse')}<h2>Requirements</h2>{listed('Python', 'SQL')}"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (
            ("Data Engineer", "<p>£65,000</p><button>Apply now</button>", JOB),
            {"type": "job", "name": "Data Engineer", "company": "Tarn & Co", "location": "Leeds", "salary_min": "55000",
             "salary_max": "65000", "currency": "GBP", "salary_period": "year", "employment_type": "full_time",
             "posted": "2026-03-04", "description": "Build the pipelines that feed our pricing team."},
        ),
        (
            ("Data Engineer", f"""<dl><dt>Company</dt><dd>Orla Ltd</dd><dt>Job location</dt><dd>Leeds</dd><dt>Salary range</dt>
             <dd>£50-60k per annum</dd></dl><p>Part-time</p><p>Posted 4 March 2026</p>{DUTIES}<a href="/apply">Apply now</a>"""),
            {"type": "job", "company": "Orla Ltd", "location": "Leeds", "salary_min": "50000", "salary_max": "60000",
             "currency": "GBP", "salary_period": "year", "employment_type": "part_time", "posted": "2026-03-04"},
        ),
        (
            ("Barista at Copper Cup", f"<p>Austin, TX · Full time · Up to $22.50 an hour</p>{DUTIES}<button>Apply now</button>"),
            {"type": "job", "company": "Copper Cup", "location": "Austin, TX", "salary_min": None, "salary_max": "22.50",
             "currency": "USD", "salary_period": "hour", "employment_type": "full_time", "posted": None},
        ),
        (
            ("Koch (m/w/d)", f"""<ul><li><i class="fa fa-map-marker"></i> Graz</li><li>Vollzeit</li></ul><h2>Ihre Aufgaben</h2>
             {listed("Kochen", "Einkaufen")}<p>Gehalt: 2.800 € brutto pro Monat</p><button>Jetzt bewerben</button>""", None, "de"),
            {"type": "job", "company": None, "location": "Graz", "salary_min": "2800", "currency": "EUR",
             "salary_period": "month", "employment_type": "full_time"},
        ),
        (
            ("The Weir Quartet", "<p class=price>£18.50</p><button>Add to basket</button>", EVENT),
            {"type": "event", "name": "The Weir Quartet", "starts": "2026-06-12T19:30:00+01:00", "venue": "Corn Hall",
             "ends": "2026-06-12T22:00:00+01:00", "address": "4 Market Street, Ely", "price": "18.50", "currency": "GBP"},
        ),
        (
            ("River Festival", """<p>12–14 June 2026</p><p>Venue: Corn Hall</p><p>4 Market Street, Ely CB7 4PB</p>
             <p>Tickets from £12</p><a href="/t">Buy tickets</a>"""),
            {"type": "event", "starts": "2026-06-12", "ends": "2026-06-14", "venue": "Corn Hall",
             "address": "4 Market Street, Ely CB7 4PB", "price": "12", "currency": "GBP"},
        ),
        (
            ("Poetry night", """<h2>Date and time</h2><p>Friday, March 6, 2026, 7:30 pm - 9 pm</p><h2>Location</h2><p>The Old Library</p>
             <button>Get tickets</button>"""),
            {"type": "event", "starts": "2026-03-06T19:30:00", "ends": "2026-03-06T21:00:00", "venue": "The Old Library", "price": None},
        ),
        (
            ("Stone cottage", "<p>€325,000</p>", HOUSE),
            {"type": "property", "name": "Stone cottage", "price": "325000", "currency": "EUR", "bedrooms": 3,
             "bathrooms": 2, "area": 104.5, "area_unit": "m2", "address": "7 Quay Road, Cork"},
        ),
        (
            ("418 Alder Street, Portland, OR 97205", f"""<p>For sale</p><p class="price">$1.2M</p>
             {listed("<b>4</b> beds", "<b>2.5</b> baths", "<b>2,150</b> sq ft")}<button>Request a tour</button>"""),
            {"type": "property", "price": "1200000", "currency": "USD", "bedrooms": 4, "bathrooms": 2.5, "area": 2150,
             "area_unit": "sqft", "address": "418 Alder Street, Portland, OR 97205"},
        ),
        (
            ("Helle Wohnung am Park", """<table><tr><td>Kaufpreis</td><td>289.000 €</td></tr><tr><td>Wohnfläche</td><td>78,5 m²</td></tr>
             <tr><td>Schlafzimmer</td><td>2</td></tr><tr><td>Badezimmer</td><td>1</td></tr></table><p>Lindenstraße 14, 50674 Köln</p>""", None, "de"),
            {"type": "property", "price": "289000", "currency": "EUR", "bedrooms": 2, "bathrooms": 1, "area": 78.5,
             "area_unit": "m2", "address": "Lindenstraße 14, 50674 Köln"},
        ),
        (
            ("2 bedroom flat to rent", """<p>£1,250 pcm <span>£288 pw</span></p><dl><dt>Deposit</dt><dd>£1,442</dd><dt>Bedrooms</dt><dd>2</dd>
             <dt>Bathrooms</dt><dd>1</dd><dt>Size</dt><dd>689 sq ft</dd></dl><button>Request viewing</button>"""),
            {"type": "property", "bedrooms": 2, "bathrooms": 1, "area": 689},
        ),
        (
            ("Mieszkanie 3-pokojowe na sprzedaż", """<p>689 000 zł</p><table><tr><td>Powierzchnia</td><td>61 m²</td></tr>
             <tr><td>Piętro</td><td>2/4</td></tr></table>""", None, "pl"),
            {"type": "property", "price": "689000", "currency": "PLN", "area": 61},
        ),
        (
            ("TideConf 2027", """<p>June 8–10, 2027 | Harbour Center, Portland, OR</p><a href="/r">Register now</a>
             <p>Early bird $499 until March 1, 2027</p>"""),
            {"type": "event", "starts": "2027-06-08", "ends": "2027-06-10", "venue": "Harbour Center"},
        ),
        (
            ("Pflegefachkraft (m/w/d)", """<p>Vollzeit</p><p>3.400 € – 4.100 € brutto/Monat</p><h2>Ihre Aufgaben</h2><p>Pflege</p>
             <a href="/b">Jetzt bewerben</a>""", None, "de"),
            {"type": "job", "salary_min": "3400", "salary_max": "4100", "salary_period": "month"},
        ),
        (
            ("Rye & Rise", "<p>Bread, baked each morning.</p>", BAKERY),
            {"type": "business", "name": "Rye & Rise", "address": "12 High Street, London, N1 9GU", "phones": ["+442079460018"],
             "emails": ["hello@rye.example"], "opening_hours": ["Monday 08:00-17:00"]},
        ),
        (
            ("Rye & Rise", f"""<address>12 High Street<br>London N1 9GU</address><p>Phone: +44 20 7946 0018</p>
             <p>Fax: +44 20 7946 0019</p><h2>Opening hours</h2>{listed("Mon–Fri 8:00–17:00", "Sat 9:00–13:00")}"""),
            {"type": "business", "address": "12 High Street, London N1 9GU", "phones": ["+442079460018"], "emails": [],
             "opening_hours": ["Mon–Fri 8:00–17:00", "Sat 9:00–13:00"]},
        ),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)  # fmt: skip
def test_each_kind_is_read_from_its_markup_or_from_what_it_shows(arguments, expected):
    found = thing(*arguments) or {}
    assert {name: found.get(name) for name in expected} == expected


def with_markup(html, markup):
    return html.replace("</head>", f'<script type="application/ld+json">{json.dumps(markup)}</script></head>')


@pytest.mark.parametrize(
    "html",
    [
        with_markup(pages.product(), BAKERY | {"@type": "Store"}),
        with_markup(pages.product_list([1, 2, 3]), BAKERY | {"@type": "Store", "name": "Kettles"}),
        with_markup(pages.article(), BAKERY),
        with_markup(
            pages.product(),
            {"@type": "Recipe", "name": "Mint tea", "recipeIngredient": ["mint"], "recipeYield": 1},
        ),
        with_markup(pages.article(), [EVENT, EVENT | {"name": "Brass at noon"}]),
        pages.product().replace("<h2>Description", f"{RECIPE}<h2>Description"),
    ],
    ids=[
        "owner of a product",
        "owner of a list",
        "owner of an article",
        "suggested recipe",
        "diary",
        "cake mix",
    ],
)
def test_what_a_page_only_mentions_is_not_its_thing(html):
    assert extract(html, "https://shop.example/a").thing is None


def test_a_classified_advert_beside_one_for_a_house_stays_a_product():
    teaser = '<p><a href="/ad/7">Bright 2 bed 2 bath for rent</a></p>'
    html = pages.product("Skateboard").replace('<button class="add-to-cart">Add to cart</button>', teaser)
    result = extract(html, "https://ads.example/ad/1")
    assert (result.thing, result.product["price"]) == (None, "39.90")


def test_a_product_that_the_user_asks_for_or_has_labelled_stays():
    html, url = page("Data Engineer", "<p class=price>£65,000</p>", JOB), "https://tarn.example/j"
    assert extract(html, url, extractors=["product"]).product["name"] == "Data Engineer"
    labelled = extract(html, url, profile=Profile(page_labels={page_key(url): {"page_type": "product"}}))
    assert (labelled.thing, labelled.product["name"]) == (None, "Data Engineer")


def test_a_further_kind_needs_only_a_section_of_the_data_file(monkeypatch):
    properties = {"name": {}, "director": {}, "minutes": {"type": "integer", "title": "Running time"}}
    film = Kind(
        name="film", types="Movie", rdf_class="Movie", paths=[], key_signs=[], signs=[], least_signs=1, required=[],
        schema={"properties": properties},
    )  # fmt: skip
    monkeypatch.setitem(kinds(), "film", film)
    found = thing(
        "Low Tide",
        "<p>Directed by Ana Ruiz</p>",
        {"@type": "Movie", "name": "Low Tide", "duration": "PT1H34M"},
    )
    assert found == {"type": "film", "name": "Low Tide", "director": "Ana Ruiz", "minutes": 94}


def test_markup_gives_each_outermost_item_as_plain_values():
    inline = """<div itemscope itemtype="https://schema.org/Book"><b itemprop="name">Weirs</b>
    <p itemprop="author" itemscope itemtype="https://schema.org/Person"><i itemprop="name">Ann Lee</i></p></div>"""
    result = extract(page("Weirs", inline, {"@context": "https://schema.org", "@graph": [EVENT]}))
    assert result.markup == [
        EVENT,
        {"@type": "Book", "name": "Weirs", "author": {"@type": "Person", "name": "Ann Lee"}},
    ]
    assert extract(pages.article()).markup == []


@pytest.mark.parametrize(
    ("title", "path"), [("Contact us", "/a"), ("Kontakt", "/a"), ("Say hello", "/pages/contact-us")]
)
def test_a_contact_page_gives_its_contacts(title, path):
    main = "<p>Write to help@tarn.example, or call +44 20 7946 0018.</p>"
    assert extract(page(title, main), f"https://tarn.example{path}").contacts == [
        "help@tarn.example",
        "+442079460018",
    ]
    assert extract(page("Contact lenses", main), "https://tarn.example/a").contacts == []


@pytest.mark.parametrize(
    "button", ['<input type="submit" value="Add to basket">', "<button>Sepete ekle</button>"]
)
def test_goods_that_speak_of_rooms_stay_a_product(button):
    main = f"""<p class="price">€249.00</p><p>In stock</p><form>{button}</form>
    {listed("For 2 bedrooms", "Not for bathrooms", "Covers 60 m²", "Also to rent")}"""
    result = extract(page("Air purifier A60", main), "https://tarn.example/products/a60")
    assert (result.thing, result.product["price"]) == (None, "249.00")


def test_food_with_ingredients_and_directions_stays_a_product_with_no_button():
    offer = {"@type": "Offer", "price": "2.49", "priceCurrency": "EUR"}
    main = f"""<p class="price">€2.49</p><p>In stock</p><p>Serves 4</p><h2>Ingredients</h2>{listed(*INGREDIENTS[:3])}
    <h2>Directions</h2>{listed(*STEPS, tag="ol")}"""
    html = page("Pancake mix", main, {"@type": "Product", "name": "Pancake mix", "offers": offer})
    result = extract(html, "https://tarn.example/products/pancake-mix")
    assert (result.thing, result.product["price"]) == (None, "2.49")
