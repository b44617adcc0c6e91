import pytest
from playwright.sync_api import expect, sync_playwright

from tests.live import ROOT, embedded_site
from tests.services import program
from tests.visitors import Visitor

expect.set_options(timeout=60_000)

AXE = ROOT / ".venv/node_modules/axe-core/axe.min.js"
EVERY_RULE = "async () => (await axe.run({rules: {'target-size': {enabled: true}}})).violations"


@pytest.fixture
def new_page():
    """Opens a page in a browser of its own. A script error, or a request to anywhere else, fails the test."""
    chromium, problems = program("chromium", "chromium-browser", "google-chrome"), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)

        def open_page(signed_in_as=None, **options):
            context = browser.new_context(**options)
            context.set_default_timeout(60_000)
            context.on("weberror", lambda error: problems.append(error.error))
            context.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
            context.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or problems.append(sent.url))
            for name, value in signed_in_as.session.cookies.items() if signed_in_as else ():
                context.add_cookies([{"name": name, "value": value, "url": signed_in_as.url}])
            return context.new_page()

        yield open_page
    assert problems == []


@pytest.fixture
def owned(tmp_path):
    with embedded_site(tmp_path) as site:
        owner = Visitor(site.url)
        owner.join(site.first_link())
        yield site, owner


@pytest.fixture
def assert_accessible():
    """By all of axe-core's rules, best practices too: on a phone in the light, and on a desk in the dark."""
    if not AXE.exists():
        pytest.skip("install npm, and run `make test`, to get axe-core")

    def check(page):
        page.evaluate(AXE.read_text())
        for width, scheme in ((1280, "dark"), (390, "light")):
            page.set_viewport_size({"width": width, "height": 760})
            page.emulate_media(color_scheme=scheme)
            found = [(rule["id"], node["html"]) for rule in page.evaluate(EVERY_RULE) for node in rule["nodes"]]
            assert found == []
            assert page.evaluate("document.documentElement.scrollWidth") <= width

    return check
