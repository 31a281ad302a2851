"""The system's Chromium, without a window."""

import importlib.util
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


def _executable() -> str | None:
    return shutil.which("chromium-headless-shell") or shutil.which("chromium")


def why_no_browser() -> str | None:
    if _executable() and importlib.util.find_spec("playwright"):
        return None
    return "Chromium or Playwright is missing; tools/setup browser installs them"


@contextmanager
def chromium() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=_executable())
