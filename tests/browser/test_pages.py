"""What only a browser can show."""

import pytest
from playwright.sync_api import expect

from tests.factories import photo
from tests.live import embedded_site
from tests.visitors import Visitor, launch

SENTENCE = "A brown dog runs across a wide green field"


@pytest.fixture
def owned(tmp_path):
    with embedded_site(tmp_path) as site:
        owner = Visitor(site.url)
        owner.join(site.first_link())
        yield site, owner


def test_a_worker_on_a_phone_loses_no_text(owned, new_page):
    site, owner = owned
    owner.post("/projects/1/import/", {"name": "Pets"}, files=[("files", (f"{n}.jpg", photo())) for n in range(3)])
    site.wait_for_jobs()
    link = launch(owner, 1, "caption")
    site.wait_for_jobs()
    page = new_page(viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True)
    page.goto(link)
    page.get_by_role("button", name="Start").tap()
    text, send = page.locator("#text"), page.get_by_role("button", name="Send")
    expect(send).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    text.fill("A dog")
    page.reload()
    expect(text).to_have_value("A dog")
    send.tap()
    expect(page.get_by_role("alert")).to_have_text("Use at least 8 words. You have 2.")
    expect(text).to_have_value("A dog")

    text.fill(SENTENCE)
    page.context.set_offline(True)
    send.tap()
    expect(page.get_by_text("That did not go through")).to_be_visible()
    expect(text).to_have_value(SENTENCE)
    page.context.set_offline(False)

    # The second half of a double click arrives just after the next task.
    page.evaluate("""() => {
        window.requests = 0;
        document.addEventListener("htmx:beforeRequest", () => window.requests++);
        document.addEventListener("htmx:afterSettle", () => {
            document.querySelector(".task button").click();
            window.clickedAgain = true;
        }, {once: true});
    }""")
    send.tap()
    page.wait_for_function("() => window.clickedAgain")
    expect(page.get_by_role("status")).to_have_text("Saved.")
    assert page.evaluate("window.requests") == 1
    assert site.sql("SELECT text FROM annotation_caption") == [(SENTENCE,)]


def test_an_uploaded_folder_keeps_its_subfolders(owned, new_page):
    site, owner = owned
    for day in ("mon", "tue"):
        (site.folder / "cam" / day).mkdir(parents=True)
        (site.folder / "cam" / day / "1.jpg").write_bytes(photo())
    (site.folder / "cam.csv").write_text("image;caption\ntue/1.jpg;Tuesday\nmon/1.jpg;Monday\n")
    page = new_page()
    page.context.add_cookies(
        [{"name": name, "value": value, "url": site.url} for name, value in owner.session.cookies.items()]
    )
    page.goto(f"{site.url}/projects/1/import/?dataset=Camera")
    page.get_by_label("Files").set_input_files(site.folder / "cam.csv")
    page.get_by_label("Or a folder").set_input_files(site.folder / "cam")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Added 2 images, 2 captions.")).to_be_visible()
    rows = site.sql("SELECT text, given_path FROM annotation_caption JOIN annotation_image i ON i.id = image_id")
    assert dict(rows) == {"Monday": "cam/mon/1.jpg", "Tuesday": "cam/tue/1.jpg"}
