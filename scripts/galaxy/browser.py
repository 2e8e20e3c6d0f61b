"""A new user's first visit, in Chromium."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import suite
from playwright.sync_api import Page, expect, sync_playwright
from server import Server

PATIENCE_MS = 300_000
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def open_page(server: Server) -> Iterator[Page]:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert chromium, "The browser test needs Chromium on the PATH."
    expect.set_options(timeout=PATIENCE_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=QUIET) as browser,
    ):
        page = browser.new_page(base_url=server.url, viewport={"width": 1500, "height": 900})
        page.set_default_timeout(PATIENCE_MS)
        # Galaxy's pages name a few outside addresses, which a test has no need of.
        page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())
        yield page


def new_user_screens_a_csv_from_excel(server: Server, screenshot: Path | None) -> None:
    pass
