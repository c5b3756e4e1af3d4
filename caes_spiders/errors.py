"""The error that a user can mend."""


class CaesError(ValueError):
    """Bad input, configuration or stored data. The message names the cause and what to do."""
