import pytest
from playwright.sync_api import expect, sync_playwright

from tests.services import program

expect.set_options(timeout=60_000)


@pytest.fixture
def new_page():
    """Opens a page in a browser of its own. Any script error or refusal by the page's policy fails the test."""
    chromium, problems = program("chromium", "chromium-browser", "google-chrome"), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)

        def open_page(**options):
            page = browser.new_context(**options).new_page()
            page.set_default_timeout(60_000)
            page.on("pageerror", problems.append)
            page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
            return page

        yield open_page
    assert problems == []
