"""Runs due watches and empties the outbox, for as long as the server runs.

What is due, and who runs it, is in the database, so a restart loses nothing and two servers double nothing.
"""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence

from caes_spiders.schema.errors import BusyError, CaesError
from caes_spiders.services.watching.delivery import deliver_alerts
from caes_spiders.services.watching.turn import claim_due, claim_now, run_claimed
from caes_spiders.store.database import Database
from caes_spiders.store.watches import due_watches

logger = logging.getLogger(__name__)

# Seconds between looks at the database, and after a look that failed.
INTERVAL, INTERVAL_AFTER_ERROR = 1, 30
MAX_RUNNING = 3


class Scheduler:
    def __init__(self, database: Database, *chores: Callable[[], None]) -> None:
        """`chores` are repeated too, each in its own thread."""
        self.database, self.stopping = database, threading.Event()
        self.loops = [
            threading.Thread(target=self.repeat, args=(step,), daemon=True)
            for step in (self.run_due, self.deliver, *chores)
        ]
        self.turns: list[threading.Thread] = []
        self.starting = threading.Lock()

    def start(self) -> None:
        for loop in self.loops:
            loop.start()

    def close(self) -> None:
        self.stopping.set()
        for thread in (*self.loops, *self.turns):
            thread.join()

    def repeat(self, step: Callable[[], None]) -> None:
        while not self.stopping.wait(INTERVAL):
            self.guarded(step)

    def guarded(self, step: Callable[[], object]) -> None:
        try:
            step()
        except Exception as error:
            logger.error("Background work failed: %s", error, exc_info=not isinstance(error, CaesError))
            self.stopping.wait(INTERVAL_AFTER_ERROR)

    def deliver(self) -> None:
        for trouble in deliver_alerts(self.database, only_due=True):
            logger.warning(trouble)

    def has_room(self) -> bool:
        self.turns = [turn for turn in self.turns if turn.is_alive()]
        return len(self.turns) < MAX_RUNNING

    def run_due(self) -> None:
        with self.database.read() as connection:
            due = due_watches(connection, from_cron=False)
        # The one that has waited longest first.
        for name, ran_at in sorted(due.items(), key=lambda pair: (pair[1] is not None, pair[1])):
            with self.starting:
                # After an error a watch's thread lives on for a while, so that it cannot fail in a loop.
                is_free = self.has_room() and name not in (turn.name for turn in self.turns)
                if is_free and claim_due(self.database, name, ran_at):
                    self.begin(name, [{}])

    def run_now(self, name: str, environments: Sequence[Mapping[str, str]] = ({},)) -> None:
        """Start a watch, due or not: once for each set of environment variables."""
        with self.starting:
            if not self.has_room():
                raise BusyError(f"{MAX_RUNNING} watches are running, which is the limit. Wait for one.")
            claim_now(self.database, name)
            self.begin(name, environments)

    def begin(self, name: str, environments: Sequence[Mapping[str, str]]) -> None:
        def run() -> None:
            for place, variables in enumerate(environments):
                if place:
                    claim_now(self.database, name)
                run_claimed(self.database, name, self.stopping, variables)

        self.turns.append(threading.Thread(target=self.guarded, args=(run,), name=name, daemon=True))
        self.turns[-1].start()
