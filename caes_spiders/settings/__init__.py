"""Scrapy's settings for CaES. CaES's own, which begin with CAES_, are in configuration.py."""

from caes_spiders.page.limits import MAX_BYTES

BOT_NAME = "caes"
SPIDER_MODULES = ["caes_spiders.spiders.search"]
COMMANDS_MODULE = "caes_spiders.crawling.commands"

USER_AGENT = "CaES/0.2 (Categorization and Extraction System; a crawler that obeys robots.txt)"
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml;q=0.9,*/*;q=0.5"}
ROBOTSTXT_OBEY = True
CONCURRENT_REQUESTS = 32
CONCURRENT_REQUESTS_PER_DOMAIN = 2
# A response gives one item, and Scrapy starts this many asyncio tasks for each response.
CONCURRENT_ITEMS = 1
DOWNLOAD_DELAY = 0.5
DOWNLOAD_DELAY_JITTER = 0

DOWNLOAD_MAXSIZE = MAX_BYTES
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_TIMEOUT = 20
DOWNLOAD_VERIFY_CERTIFICATES = True
REDIRECT_MAX_TIMES = 10
METAREFRESH_MAXDELAY = 10
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"
# A URL that is too long is a counted drop, where Scrapy would lose it silently.
URLLENGTH_LIMIT = 0
# Both consoles would run any local user's Python in the crawler.
REMOTE_CONTROL_ENABLED = TELNETCONSOLE_ENABLED = False

DOWNLOAD_HANDLERS = {
    **dict.fromkeys(("http", "https"), "caes_spiders.crawling.downloads.handler.PageHandler"),
    **dict.fromkeys(("data", "file", "ftp", "ftps", "s3")),
}
DOWNLOADER_MIDDLEWARES = {
    "caes_spiders.middlewares.task.TaskMiddleware": 55,
    "caes_spiders.middlewares.trust.TrustMiddleware": 60,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "caes_spiders.middlewares.robots.RobotsMiddleware": 100,
    "caes_spiders.middlewares.actions.SignedOutPageMiddleware": 510,
    "caes_spiders.middlewares.page_filter.PageFilterMiddleware": 520,
    "caes_spiders.middlewares.actions.ActionsMiddleware": 610,
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
    "caes_spiders.middlewares.cookies.CookiesMiddleware": 700,
    "caes_spiders.middlewares.conditional.ConditionalMiddleware": 720,
}
ITEM_PIPELINES = {
    "caes_spiders.pipelines.structure.StructurePipeline": 100,
    "caes_spiders.pipelines.template.TemplatePipeline": 200,
    "caes_spiders.pipelines.category.CategoryPipeline": 300,
    "caes_spiders.pipelines.extraction.ExtractionPipeline": 400,
    "caes_spiders.pipelines.storage.StoragePipeline": 800,
}
EXTENSIONS = {
    "scrapy.extensions.feedexport.FeedExporter": None,
    "scrapy.extensions.spiderstate.SpiderState": None,
    "caes_spiders.crawling.feeds.extension.Feeds": 0,
    "caes_spiders.crawling.run_summary.Summary": 10,
}
FEED_STORAGES = dict.fromkeys(
    ("", "file", "ftp", "ftps", "gs", "s3"), "caes_spiders.crawling.feeds.storages.GuardedStorage"
)
ADDONS = {"caes_spiders.crawling.feeds.extension.Formats": 0}
FEED_EXPORT_ENCODING = "utf-8"

LOG_LEVEL = "INFO"
LOG_FORMATTER = "caes_spiders.crawling.run_summary.BriefLog"
LOG_VERSIONS = ["Scrapy"]
