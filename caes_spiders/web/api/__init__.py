"""The HTTP API: which operation each route calls. `routing.py` derives the rest from its signature."""

from typing import Any, Literal, get_args

from caes_spiders.export.formats import FORMATS
from caes_spiders.services import (
    catalogue,
    extraction,
    fields,
    lessons,
    pages,
    products,
    rates,
    runs,
    sources,
    vocabulary,
    watches,
)
from caes_spiders.web.api.extract_file import extract_file
from caes_spiders.web.api.routing import route, router
from caes_spiders.web.transfers import FILE_BODY, Format

__all__ = ["router"]

RdfFormat = Literal["ttl", "rdf", "jsonld"]
ExportFormat: Any = Literal[("jsonl", *FORMATS, *get_args(RdfFormat))]

route("POST /extract", extraction.extract_page)
route("POST /map", extraction.map_site)
router.post("/extract/file", openapi_extra=FILE_BODY)(extract_file)

route("POST /crawls", runs.start, status=202)
route("GET /crawls", runs.latest, paged=True)
route("GET /crawls/{id}", runs.follow)
route("GET /crawls/{id}/items", runs.items, paged=True)
route("GET /crawls/{id}/offers", runs.offers, paged=True)
route("GET /crawls/{id}/drops", runs.drops, paged=True)
route("GET /crawls/{id}/changes", runs.changes, paged=True)
route("GET /crawls/{id}/download", runs.export, file=("caes-run-{id}", Format))
route("GET /crawls/{id}/log", runs.log)
route("POST /crawls/{id}/cancel", runs.cancel, status=202)
route("DELETE /crawls/{id}", runs.delete, key="pages")
route("GET /changes", runs.timeline, paged=True)

route("POST /watches", watches.add, status=201)
route("GET /watches", watches.listed, paged=True)
route("GET /watches/{name}", watches.read)
route("POST /watches/{name}/edit", watches.edit)
route("POST /watches/{name}/test", watches.test, key="deliveries")
route("POST /watches/{name}/run", watches.start, status=202)
route("POST /watches/{name}/pause", watches.pause)
route("POST /watches/{name}/resume", watches.resume)
route("DELETE /watches/{name}", watches.remove)
route("GET /alerts", watches.alerts, paged=True)
route("POST /alerts/{id}/resend", watches.resend)

route("GET /search", pages.find, paged=True)
route("GET /pages", pages.show_at)
route("GET /pages/{id}", pages.show)
route("GET /pages/{id}/source", pages.source)
route("DELETE /pages", pages.delete, key="pages")
route("GET /export", pages.export, file=("caes", ExportFormat))
route("POST /import", pages.import_, file=("caes", Literal["jsonl", "json"]))

route("GET /products", products.compare, paged=True)
route("GET /products/export", products.export, file=("products", Literal["csv", "xlsx"]))
route("POST /products/split", products.split)
route("POST /products/join", products.join)
route("POST /products/rematch", products.rematch)

route("GET /catalogue", catalogue.report, paged=True)
route("POST /catalogue", catalogue.load, file=("catalogue", Literal["csv", "xlsx", "xml"]))
route("POST /catalogue/shop", catalogue.load_shop)
route("DELETE /catalogue", catalogue.remove, key="removed")
route("GET /catalogue/export", catalogue.export, file=("catalogue", Literal["csv", "xlsx"]))
route("GET /catalogue/history", catalogue.history)
route("GET /catalogue/shares", catalogue.shares, key="days")
route("GET /catalogue/doubts", catalogue.doubts, paged=True)
route("POST /catalogue/decisions", catalogue.decide)
route("GET /currencies", rates.listed, key="rates")
route("POST /currencies", rates.put)
route("DELETE /currencies/{currency}", rates.remove)

route("GET /sources", sources.ranked, paged=True)
route("POST /sources", sources.put)
route("GET /sources/export", sources.export, file=("sources", RdfFormat))
route("POST /sources/import", sources.import_, file=("sources", RdfFormat))
route("GET /terms", sources.terms)
route("POST /terms", sources.set_terms)
route("GET /terms/export", sources.export_terms, file=("terms", RdfFormat))
route("POST /terms/import", sources.import_terms, file=("terms", RdfFormat), key="imported")

route("GET /ratings", lessons.rates, key="rates")
route("POST /ratings", lessons.rate, key="rates")
route("GET /labels", lessons.corrections, paged=True)
route("POST /labels", lessons.label, key="labels")
route("GET /training", lessons.training, key="in_use")
route("POST /training", lessons.train)
route("POST /training/undo", lessons.undo, key="in_use")
route("GET /reanalysis", lessons.pages_left, key="pages_left")
route("POST /reanalysis", lessons.reanalyse, key="pages")
route("GET /lessons", lessons.export)
route("POST /lessons", lessons.import_)

route("GET /fields", fields.statuses, key="fields")
route("POST /fields/try", fields.try_)
route("POST /fields", fields.teach, key="pages_left")
route("DELETE /fields", fields.remove, key="pages_left")

route("GET /topics", vocabulary.topics, key="topics")
route("POST /topics", vocabulary.add_topic)
route("DELETE /topics", vocabulary.remove_topic)
route("GET /patterns", vocabulary.patterns, key="patterns")
route("POST /patterns", vocabulary.add_pattern)
route("POST /patterns/try", vocabulary.try_pattern, key="found")
route("POST /patterns/learn", vocabulary.learn_pattern)
route("DELETE /patterns/{id}", vocabulary.remove_pattern)
route("GET /entities", vocabulary.entities, key="entities")
route("POST /entities", vocabulary.add_entity)
route("DELETE /entities", vocabulary.remove_entity)
