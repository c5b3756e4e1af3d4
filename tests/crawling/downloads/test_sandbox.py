"""Chromium runs in its sandbox and never as root, unless that cannot be had and the user has agreed."""

import asyncio
import shlex
import tempfile
from pathlib import Path

import psutil
import pytest
from playwright.async_api import async_playwright

from caes_spiders.crawling.downloads.browser.chromium import FLAGS
from caes_spiders.crawling.downloads.browser.sandbox import launch
from caes_spiders.schema.errors import CaesError


async def started(program, *, must_sandbox):
    """Return the warning, the browser's user, and whether it has no sandbox."""
    async with async_playwright() as playwright:
        browser, warning = await launch(
            playwright.chromium, program, {"args": FLAGS}, must_sandbox=must_sandbox
        )
        await browser.new_page()
        main = next(
            one for one in psutil.Process().children(True) if "--remote-debugging-pipe" in one.cmdline()
        )
        facts = warning, main.uids().effective, "--no-sandbox" in main.cmdline()
        await browser.close()
        return facts


def test_the_setting_changes_nothing_where_the_sandbox_works(chromium):
    warning, user, lacks_sandbox = asyncio.run(started(chromium, must_sandbox=False))
    assert (warning, user != 0, lacks_sandbox) == (None, True, False)


def test_where_the_sandbox_fails_only_the_setting_lets_the_browser_run(chromium):
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "chromium")
        program.write_text(
            f'#!/bin/sh\ncase "$*" in *--no-sandbox*) exec {shlex.quote(chromium)} "$@";; esac\n'
        )
        for path in (program, program.parent):
            path.chmod(0o755)
        with pytest.raises(CaesError, match="CAES_BROWSER_SANDBOX=0"):
            asyncio.run(started(str(program), must_sandbox=True))
        warning, user, lacks_sandbox = asyncio.run(started(str(program), must_sandbox=False))
    assert ("without its sandbox" in warning, user != 0, lacks_sandbox) == (True, True, True)
