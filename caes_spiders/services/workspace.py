"""What every operation works on: the user's settings and knowledge base."""

from collections.abc import Callable
from functools import cached_property
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from caes_spiders.schema.folders import data_folder
from caes_spiders.schema.profile import Profile
from caes_spiders.settings.configuration import read_configuration
from caes_spiders.store.database import OFF, Database
from caes_spiders.store.user_profile import profile_for

Rest = ParamSpec("Rest")
Value = TypeVar("Value")


class Workspace:
    def __init__(self) -> None:
        self.settings = read_configuration()

    @cached_property
    def database(self) -> Database:
        return Database()

    @cached_property
    def base(self) -> Profile:
        """The profile that the settings alone give."""
        return profile_for(self.settings, None)

    def learned(self) -> Profile:
        """Return the profile with all that was taught. Where there is no knowledge base, none is made."""
        url = self.settings.database_url
        exists = url.lower() not in OFF if url else (data_folder() / "caes.db").exists()
        return profile_for(self.settings, self.database if exists else None)

    def read(
        self, query: Callable[Concatenate[Connection, Rest], Value], /, *args: Rest.args, **named: Rest.kwargs
    ) -> Value:
        with self.database.read() as connection:
            return query(connection, *args, **named)

    def write(
        self,
        change: Callable[Concatenate[Connection, Rest], Value],
        /,
        *args: Rest.args,
        **named: Rest.kwargs,
    ) -> Value:
        """Make a change in one transaction."""
        with self.database.write() as connection:
            return change(connection, *args, **named)

    def close(self) -> None:
        if "database" in vars(self):
            self.database.close()
