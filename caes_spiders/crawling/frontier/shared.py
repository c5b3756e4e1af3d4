"""The frontier of a run that workers on many machines share, in Redis. shared.lua has its steps.

A worker holds a lease on each page that it has borrowed, and renews its leases as long as it lives. Those
of a worker that was killed run out, and their pages wait again.
"""

import asyncio
import json
import time
import uuid
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from typing import Any, Literal

import redis
import redis.asyncio

from caes_spiders.crawling.frontier import FrontierError, Limits, Progress
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.schema.errors import CaesError

TIMEOUTS: dict[str, Any] = {"socket_timeout": 10, "socket_connect_timeout": 10}
RETRY_INTERVAL = 0.5
RENEWALS_PER_LEASE = 5
FORGOTTEN = (
    "Redis was restarted and has lost part of this run. Start the workers again: they fetch what it "
    "forgot. To spare them that, switch on `appendonly` in redis.conf."
)


class SharedFrontier:
    def __init__(self, limits: Limits, address: str, name: str, *, lease: float, outage: float) -> None:
        """`outage` is the seconds for which a server that has gone away is waited for."""
        self.limits, self.address, self.lease, self.outage = limits, address, lease, outage
        self.name: str | None = name
        self.prefix, self.worker = f"caes:{{{name.encode().hex()}}}:frontier:", uuid.uuid4().hex
        self.source = files(__package__).joinpath("shared.lua").read_text(encoding="utf-8")
        self.borrowed: set[str] = set()
        self.steps_made = 0
        self.failure: FrontierError | None = None
        self.one_at_a_time = asyncio.Lock()
        self.renewals: asyncio.Task[None] | None = None

    def join(self, arguments: Mapping[str, Any]) -> None:
        try:
            with redis.Redis.from_url(self.address, **TIMEOUTS) as server:
                values = self.values_for("join", json.dumps(arguments, sort_keys=True))
                self.steps_made, agrees = json.loads(
                    server.register_script(self.source)([self.prefix], values)
                )
        except (redis.RedisError, ValueError) as error:
            raise FrontierError(f"Redis cannot be reached: {error} Check CAES_REDIS_URL.") from error
        if not agrees:
            raise CaesError("A run of this name has other arguments. Repeat those, or choose another name.")
        self.server = redis.asyncio.Redis.from_url(self.address, **TIMEOUTS)
        self.script = self.server.register_script(self.source)

    def values_for(self, step: str, *given: object) -> list[str | float]:
        return [step, self.worker, self.steps_made, self.lease, json.dumps(given)]

    async def do(self, step: str, *given: object) -> Any:
        """Run a step, waiting out an outage. After one has failed none is run, so that none is skipped."""
        self.renewals = self.renewals or asyncio.create_task(self.keep_renewing())
        async with self.one_at_a_time:
            deadline = time.monotonic() + self.outage
            while not self.failure:
                try:
                    answer = await self.script([self.prefix], self.values_for(step, *given))
                except redis.RedisError as error:
                    self.failure = failure_of(error, is_overdue=time.monotonic() > deadline)
                    await asyncio.sleep(RETRY_INTERVAL)
                else:
                    self.steps_made, result = json.loads(answer)
                    return result
            raise self.failure

    async def keep_renewing(self) -> None:
        with suppress(FrontierError):  # The next step meets the same failure.
            while True:
                await self.do("renew", list(self.borrowed))
                await asyncio.sleep(self.lease / RENEWALS_PER_LEASE)

    async def claim_seeds(self) -> Literal["yours", "wait", "done"]:
        claim: Literal["yours", "wait", "done"] = await self.do("claim_seeds")
        return claim

    async def end_seeds(self, *, done: bool) -> None:
        await self.do("end_seeds", done)

    async def add(self, targets: Sequence[Target]) -> int:
        return int(await self.do("add", list(map(as_page, targets))))

    async def is_first(self, mark: str, key: str) -> bool:
        return bool(await self.do("is_first", mark, key))

    async def has_waiting(self, site: str) -> bool:
        return bool(await self.do("has_waiting", site, self.limits.max_pages or 0))

    async def take(self, count: int, ended: Mapping[str, bool]) -> tuple[list[Target], Progress]:
        limits = self.limits.delay, self.limits.per_site, self.limits.max_pages or 0
        texts, progress = await self.do("take", count, ended, *limits)
        targets = list(map(Target.from_json, texts))
        self.borrowed.update(target.key for target in targets)
        return targets, Progress(*progress)

    async def over_limit(self) -> list[Target]:
        return list(map(Target.from_json, await self.do("over_limit")))

    async def put_back(self, target: Target) -> None:
        await self.do("put_back", as_page(target))
        self.borrowed.discard(target.key)

    async def hold(self, site: str, seconds: float, delay: float = 0) -> None:
        await self.do("hold", site, seconds, delay)

    async def finish(self, keys: Collection[str]) -> None:
        await self.do("finish", list(keys))
        self.borrowed.difference_update(keys)

    async def add_gap(self, gap: str) -> None:
        await self.do("add_gap", gap)

    async def gaps(self) -> list[str]:
        return sorted(await self.do("gaps"))

    async def close(self) -> None:
        try:
            await self.do("close", list(self.borrowed))
        finally:
            if self.renewals:
                self.renewals.cancel()
            await self.server.aclose()


def as_page(target: Target) -> list[object]:
    """Return a target as shared.lua takes it, where a site's name has no space."""
    site = "".join(target.site.split())
    return [target.key, site, target.group, target.priority, target.rank is not None, target.to_json()]


def failure_of(error: redis.RedisError, *, is_overdue: bool) -> FrontierError | None:
    """Return why the worker must stop, or None where the server may yet come back."""
    if "FORGOTTEN" in str(error):
        return FrontierError(FORGOTTEN)
    if isinstance(error, redis.ConnectionError | redis.TimeoutError) and not is_overdue:
        return None
    return FrontierError(f"Redis failed: {error} Start the worker again to go on.")
