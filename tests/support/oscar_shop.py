"""django-oscar with its own templates, served on loopback. Its database says what a crawl should find.

It has no sitemap and no markup, gives each size a page of its own, repeats a product on its review form, and
does not link a size that is sold out.
"""

import shutil
import threading
from contextlib import contextmanager
from decimal import Decimal
from io import StringIO
from socketserver import ThreadingMixIn
from typing import NamedTuple
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import pytest

GOODS = {
    "Kitchen > Teapots": ("Teapot", "Alder Birch Cedar Dunlin Elder Fern Gorse Hazel Iris"),
    "Kitchen > Mugs": ("Mug", "Jasper Kestrel Larch Moss"),
    "Lamps": ("Lamp", "Nettle"),
}
SHIRTS, SIZES = ("Osprey Shirt", "Plover Shirt", "Quill Shirt"), ("Small", "Medium", "Large")
SOLD_OUT = ("Cedar Teapot", "Plover Shirt - Medium")
PAGE_SIZE = 8
urlpatterns = []


class Row(NamedTuple):
    name: str
    url: str
    upc: str
    price: str
    in_stock: bool
    parent: str | None
    """The name of the product of which it is a size."""

    @property
    def is_linked(self):
        return self.in_stock or not self.parent


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 64


class QuietHandler(WSGIRequestHandler):
    def log_message(self, *_):
        pass


class OscarShop:
    """Django can be set up only once in a process, so there is one of these."""

    def __init__(self, folder):
        from django.core.wsgi import get_wsgi_application

        self.folder, self.paths = folder, []
        set_up(folder / "live")
        fill()
        self.index()
        shutil.copytree(folder / "live", folder / "first")
        self.application = get_wsgi_application()
        self.server = make_server("127.0.0.1", 0, self.answer, Server, QuietHandler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.05,), daemon=True).start()

    def answer(self, request, respond):
        self.paths.append(request["PATH_INFO"])
        return self.application(request, respond)

    def rows(self):
        """Return all that the shop sells."""
        return [
            Row(
                (product := record.product).title,
                self.url + product.get_absolute_url(),
                product.upc,
                str(record.price),
                record.num_in_stock > 0,
                product.parent and product.parent.title,
            )
            for record in model("partner", "StockRecord").objects.filter(product__is_public=True)
        ]

    @contextmanager
    def changing(self, name):
        """Yield the stock record of a product, whose `price` and `num_in_stock` may be set."""
        record = model("partner", "StockRecord").objects.get(product__title=name)
        yield record
        record.save()
        self.index()

    def add(self, name, price, category="Lamps"):
        add_product(name, price, category=category)
        self.index()

    def remove(self, name):
        model("catalogue", "Product").objects.get(title=name).delete()
        self.index()

    def index(self):
        """Its lists come from its search index."""
        manage("rebuild_index", interactive=False)

    def reset(self):
        from django.db import connections

        connections.close_all()
        shutil.rmtree(self.folder / "live")
        shutil.copytree(self.folder / "first", self.folder / "live")
        self.paths.clear()


def model(app, name):
    from django.apps import apps

    return apps.get_model(app, name)


def manage(command, **options):
    from django.core.management import call_command

    call_command(command, verbosity=0, stdout=StringIO(), **options)


def set_up(folder):
    import django
    import oscar
    from django.conf import settings
    from django.urls import include, path
    from oscar import defaults

    folder.mkdir(parents=True)
    processors = (
        "django.contrib.auth.context_processors.auth",
        "django.template.context_processors.request",
        "django.contrib.messages.context_processors.messages",
        "oscar.apps.search.context_processors.search_form",
        "oscar.core.context_processors.metadata",
    )
    apps = [*oscar.INSTALLED_APPS, "sorl.thumbnail"]
    settings.configure(
        **{name: value for name, value in vars(defaults).items() if name.isupper()}
        | {"OSCAR_PRODUCTS_PER_PAGE": PAGE_SIZE, "OSCAR_SHOP_NAME": "Wren & Co"},
        SECRET_KEY="for tests",
        ALLOWED_HOSTS=["127.0.0.1"],
        INSTALLED_APPS=apps,
        SITE_ID=1,
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        MEDIA_URL="/media/",
        MEDIA_ROOT=folder / "media",
        LOGGING_CONFIG=None,
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "shop.db"}},
        # Making the tables straight from the models is many times faster.
        MIGRATION_MODULES=NoMigrations(),
        HAYSTACK_CONNECTIONS={
            "default": {
                "ENGINE": "haystack.backends.whoosh_backend.WhooshEngine",
                "PATH": str(folder / "index"),
            }
        },
        MIDDLEWARE=[
            "django.middleware.common.CommonMiddleware",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "oscar.apps.basket.middleware.BasketMiddleware",
        ],
        AUTHENTICATION_BACKENDS=["oscar.apps.customer.auth_backends.EmailBackend"],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
    )
    django.setup()
    shop = django.apps.apps.get_app_config("oscar")
    urlpatterns.extend([path("i18n/", include("django.conf.urls.i18n")), path("", include(shop.urls[0]))])
    manage("migrate", run_syncdb=True)


class NoMigrations:
    def __contains__(self, app):
        return True

    def __getitem__(self, app):
        return None


def fill():
    for category, (kind, names) in GOODS.items():
        for name in names.split():
            add_product(f"{name} {kind}", f"{ord(name[0]) - 53}.50", category=category)
    for place, name in enumerate(SHIRTS):
        parent = add_product(name, None, category="Clothing", structure="parent")
        for step, size in enumerate(SIZES):
            add_product(f"{name} - {size}", f"{40 + 10 * place + step}.00", structure="child", parent=parent)


def add_product(name, price, category=None, **values):
    from oscar.apps.catalogue.categories import create_from_breadcrumbs

    products = model("catalogue", "Product").objects
    if category:
        values["product_class"] = model("catalogue", "ProductClass").objects.get_or_create(name="Goods")[0]
    about = f"The {name} is made in small batches, and comes with a warranty of two years."
    product = products.create(title=name, description=about, **values)
    product.upc = f"WR{1000 + product.id}"
    product.save()
    if category:
        product.categories.add(create_from_breadcrumbs(category))
    if price:
        partner = model("partner", "Partner").objects.get_or_create(name="Wren")[0]
        stock = 0 if name in SOLD_OUT else 7
        product.stockrecords.create(
            partner=partner, partner_sku=product.upc, price=Decimal(price), num_in_stock=stock
        )
    return product


@pytest.fixture(scope="session")
def oscar_server(tmp_path_factory):
    pytest.importorskip("oscar")
    shop = OscarShop(tmp_path_factory.mktemp("oscar"))
    yield shop
    shop.server.shutdown()


@pytest.fixture
def oscar_shop(oscar_server):
    """The shop as it was first stocked."""
    oscar_server.reset()
    return oscar_server
