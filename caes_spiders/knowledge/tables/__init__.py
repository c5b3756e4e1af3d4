"""The knowledge base's tables, a module a subject. A change here needs a migration."""

from caes_spiders.knowledge.tables.columns import metadata as metadata
from caes_spiders.knowledge.tables.columns import now as now
from caes_spiders.knowledge.tables.columns import stamp as stamp
from caes_spiders.knowledge.tables.columns import stored_time as stored_time
from caes_spiders.knowledge.tables.page_tables import categories as categories
from caes_spiders.knowledge.tables.page_tables import data as data
from caes_spiders.knowledge.tables.page_tables import extractors as extractors
from caes_spiders.knowledge.tables.page_tables import history as history
from caes_spiders.knowledge.tables.page_tables import media as media
from caes_spiders.knowledge.tables.page_tables import page_sources as page_sources
from caes_spiders.knowledge.tables.page_tables import page_texts as page_texts
from caes_spiders.knowledge.tables.page_tables import pages as pages
from caes_spiders.knowledge.tables.page_tables import properties as properties
from caes_spiders.knowledge.tables.page_tables import sites as sites
from caes_spiders.knowledge.tables.run_tables import drops as drops
from caes_spiders.knowledge.tables.run_tables import offers as offers
from caes_spiders.knowledge.tables.run_tables import runs as runs
from caes_spiders.knowledge.tables.run_tables import visits as visits
from caes_spiders.knowledge.tables.source_tables import concepts as concepts
from caes_spiders.knowledge.tables.source_tables import source_lists as source_lists
from caes_spiders.knowledge.tables.taught_tables import labels as labels
from caes_spiders.knowledge.tables.taught_tables import patterns as patterns
from caes_spiders.knowledge.tables.taught_tables import ratings as ratings
from caes_spiders.knowledge.tables.taught_tables import topics as topics
