"""The process of a crawl that the server starts: `python -m caes_spiders.web.crawler NAME`.

The spider's arguments come as JSON on standard input, as a long list of addresses fits no command line,
and cookies must be seen on none.
"""

import json
import sys

from scrapy.cmdline import execute

if __name__ == "__main__":
    arguments = json.load(sys.stdin) | {"_job": sys.argv[1]}
    execute(["scrapy", "crawl", "search", *(f"-a{name}={value}" for name, value in arguments.items())])
