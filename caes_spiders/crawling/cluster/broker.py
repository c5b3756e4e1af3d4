"""Celery, which hands tasks to workers through Redis.

A message only names a task, which its receiver must then claim in the database. So it does no harm if a
message comes twice, as it does when a task outlives the visibility timeout. One that is lost is sent again.
"""

import logging
from collections.abc import Iterable
from typing import Any

from caes_spiders.schema.errors import CaesError

logger = logging.getLogger(__name__)

TASK = "caes.crawl_sites"
TIMEOUT = 10


def celery_app(redis_url: str) -> Any:
    try:
        from celery import Celery
    except ImportError:
        raise CaesError("Workers need Celery: install CaES with the `redis` extra.") from None
    if not redis_url.startswith(("redis://", "rediss://")):
        raise CaesError("CAES_REDIS_URL begins with redis:// or rediss://.")
    app = Celery("caes", broker=redis_url, set_as_current=False)
    app.conf.update(
        task_default_queue="caes",
        task_ignore_result=True,
        # Together, these keep a busy worker from holding tasks that an idle one could do.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"socket_timeout": TIMEOUT, "socket_connect_timeout": TIMEOUT},
        worker_enable_remote_control=False,
    )
    return app


def offer(redis_url: str, task_ids: Iterable[int]) -> bool:
    """Send tasks to the workers, and tell whether Redis took them."""
    with celery_app(redis_url) as app:
        from kombu.exceptions import KombuError
        from redis import RedisError

        try:
            with app.connection_for_write() as connection:
                connection.ensure_connection(max_retries=0)
                for task_id in task_ids:
                    app.send_task(TASK, [task_id], connection=connection, retry=False)
        except (KombuError, RedisError, OSError) as error:
            logger.warning("Redis cannot be reached, so tasks wait for it: %s", error)
            return False
    return True
