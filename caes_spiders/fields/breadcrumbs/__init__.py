"""The trail that leads to a page: every element that may be one is a candidate, as is the declared one."""

from caes_spiders.classify.view import Reading
from caes_spiders.fields.breadcrumbs.trails import trail_candidates
from caes_spiders.fields.candidates import load_scorer
from caes_spiders.schema.result import Breadcrumb


def find_breadcrumbs(reading: Reading) -> list[Breadcrumb]:
    """Return the crumbs from the site's top down to the page."""
    trails = trail_candidates(reading)
    chosen = load_scorer("breadcrumbs", reading.profile.models).choose("breadcrumbs", list(trails))
    return trails[chosen] if chosen else []
