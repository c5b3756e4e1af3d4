"""Starts Chromium in its sandbox, and as an unprivileged user when CaES is root."""

import logging
import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.async_api import Browser, BrowserType, Error

from caes_spiders.schema.errors import CaesError

logger = logging.getLogger(__name__)

NO_BROWSER = (
    "No browser could be started, so pages were not rendered. Install Chromium "
    "(`apt install chromium` or `playwright install chromium`), or set CAES_BROWSER_PATH."
)
NO_SANDBOX = (
    "Pages were not rendered, because Chromium did not start in its sandbox{user}. Allow unprivileged user "
    "namespaces, or install the package `chromium-sandbox`. Where neither is possible, "
    "CAES_BROWSER_SANDBOX=0 lets it run unprotected."
)
AS_NOBODY = " as the user `nobody`, who must be able to read it and the folder for temporary files"
UNPROTECTED = "Chromium ran {how}, as CAES_BROWSER_SANDBOX=0 allows."


async def launch(
    chromium: BrowserType, program: str | None, options: dict[str, Any], *, must_sandbox: bool
) -> tuple[Browser, str | None]:
    """Return the browser in the safest way that works, and a warning if that is not the safe one."""
    program = program or chromium.executable_path
    if not Path(program).exists():
        raise CaesError(NO_BROWSER)
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with unprivileged(program) if is_root else nullcontext(program) as usual:
        ways = [(usual, None), (usual, "without its sandbox"), (program, "as root, without its sandbox")]
        for path, lack in ways[: 1 if must_sandbox else 3 if is_root else 2]:
            try:
                browser = await chromium.launch(executable_path=path, chromium_sandbox=not lack, **options)
            except Error as error:
                logger.info("The browser did not start: %s", error.message)
            else:
                return browser, lack and UNPROTECTED.format(how=lack)
    raise CaesError(NO_SANDBOX.format(user=AS_NOBODY * is_root) if must_sandbox else NO_BROWSER)


@contextmanager
def unprivileged(program: str) -> Iterator[str]:
    """Yield a script that runs a program as `nobody`. Playwright itself cannot change the user."""
    source = files(__package__).joinpath("as_nobody.py").read_text(encoding="utf-8")
    command = shlex.join([sys.executable, "-I", "-S", "-c", source, program])
    with TemporaryDirectory(prefix="caes-browser-") as folder:
        script = Path(folder, "chromium")
        script.write_text(f'#!/bin/sh\nexec {command} "$@"\n', encoding="utf-8")
        script.chmod(0o700)
        yield str(script)
