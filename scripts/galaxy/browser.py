"""A new user's first visit, in Chromium."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import suite
from playwright.sync_api import Locator, Page, expect, sync_playwright
from server import Server

PATIENCE_MS = 180_000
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
        page = browser.new_page(base_url=server.url, viewport={"width": 1700, "height": 760})
        page.set_default_timeout(PATIENCE_MS)
        # Galaxy's pages name a few outside addresses, which a test has no need of.
        page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())
        yield page


def new_user_screens_a_csv_from_excel(server: Server, screenshot: Path | None) -> None:
    with open_page(server) as page:
        page.goto("/")
        _upload(page, suite.TEST_DATA / "from_excel.csv")
        page.frame_locator("iframe:visible").get_by_text("Which solvent should I crystallise").click()
        page.locator("button#execute").first.click()
        page.locator("[data-description='panel toolbox']").get_by_text("solvplug", exact=True).click()

        _view(page, 2)
        table = page.locator(".dataset-view")
        expect(table.get_by_text("yield_percent", exact=True)).to_be_visible()
        expect(table.get_by_text("paracetamol", exact=True).first).to_be_attached()

        _view(page, 3)
        picture = page.locator(".dataset-view img")
        expect(picture).to_be_visible()
        page.wait_for_function("image => image.naturalWidth > 400", arg=picture.element_handle())
        if screenshot:
            page.screenshot(path=screenshot)

        _open_in_editor(page, "Choose a crystallisation solvent")
        expect(page.locator("[node-label='Rank solvents'] [input-name='measured']")).to_be_visible()
        expect(page.locator(".workflow-node .node-error")).to_have_count(0)


def _upload(page: Page, file: Path) -> None:
    """Upload with the type left on Auto-detect."""
    page.locator("#activity-upload").click()
    with page.expect_file_chooser() as chooser:
        page.locator("#regular #btn-local").click()
    chooser.value.set_files(file)
    page.locator("#regular #btn-start").click()
    page.locator("#regular #btn-close").click()
    _dataset(page, 1)


def _dataset(page: Page, number: int) -> Locator:
    """The history's dataset of that number, once it has finished well."""
    item = f"#current-history-panel [data-hid='{number}']"
    page.locator(f"{item}[data-state='ok'], {item}[data-state='error']").wait_for()
    assert page.locator(item).get_attribute("data-state") == "ok", f"Dataset {number} failed."
    return page.locator(item)


def _view(page: Page, number: int) -> None:
    _dataset(page, number).locator(".display-btn").click()
    page.mouse.move(0, 0)  # or the button's tooltip covers its neighbour


def _open_in_editor(page: Page, workflow: str) -> None:
    page.goto("/workflows/list")
    card = page.locator(".workflow-card", has_text=workflow).first
    card.locator("[id^='g-card-action-workflow-edit-']").click()
