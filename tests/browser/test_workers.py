"""The worker's pages."""

import json

import pytest
from playwright.sync_api import expect

from tests.crowd import CAPTION, pid
from tests.factories import coco, photo
from tests.visitors import Crowdworker, launch, train

LONG_AGO = "'2000-01-01 00:00:00'"


@pytest.fixture
def start(owned):
    """Launches a campaign on four photos, each with captions and an answered question."""
    site, owner = owned
    keys = range(1, 5)
    texts = {
        "captions.json": coco({key: ["A dog runs."] * 5 for key in keys}),
        "questions.json": {"questions": [{"question_id": n, "image_id": n, "question": "What colour?"} for n in keys]},
        "answers.json": {"annotations": [{"question_id": n, "answers": [{"answer": "red"}] * 10} for n in keys]},
    }
    files = [(name, json.dumps(text)) for name, text in texts.items()] + [(f"{n}.jpg", photo()) for n in keys]
    owner.post("/projects/1/import/", {"name": "Pets", "split": "train"}, files=[("files", file) for file in files])
    site.wait_for_jobs()

    def launched(flow, **fields):
        link = launch(owner, 1, flow, **fields)
        site.wait_for_jobs()
        return link

    return launched


def press(page, name):
    page.wait_for_timeout(650 if name in ("Skip", "Send", "It is broken") else 0)  # or it is half of a double click
    page.get_by_role("button", name=name, exact=True).click()


def begin(page, link):
    page.goto(link)
    press(page, "Start")
    return page.locator("#text")


def see(page, text):
    expect(page.get_by_text(text).first).to_be_visible()
    return page


def test_every_page_from_prolific_to_the_code_is_accessible_and_light(owned, start, new_page, assert_accessible):
    (_, owner), page, weight = owned, new_page(), {}
    wording = {"consent": "We study photos.\n- You may leave.", "instructions": "Be brief.\nGood: red\nBad: It is red."}
    link = start("answer", entry="prolific", batch=2, rate="0.05", **wording)
    owner.post("/campaigns/1/gold/find/", {"count": 1, "practice": ""})
    page.on("response", lambda got: got.url.endswith((".js", ".css")) and weight.setdefault(got.url, len(got.body())))

    page.goto(link)
    press(page, "I agree")
    assert_accessible(see(page, "Enter your Prolific ID."))
    press(page, "I do not agree")
    assert_accessible(see(page, "You have chosen not to take part"))
    page.goto(f"{link}?PROLIFIC_PID={pid(1)}")
    press(page, "I agree")
    assert_accessible(see(page, "First comes one practice task"))
    press(page, "Start")
    press(page, "Send")
    assert_accessible(see(page, "Give an answer."))
    page.keyboard.type("blue\n3\n")
    assert_accessible(see(page, "Not quite"))
    page.keyboard.press("Enter")
    see(page, "0 of 2 done")
    expect(page.get_by_role("button", name="Send")).to_be_in_viewport(ratio=1)

    page.get_by_role("link", name="Zoom in").click()
    before = page.locator("#zoom img").bounding_box()["width"]
    press(page, "Larger")
    assert page.locator("#zoom img").bounding_box()["width"] > before
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(page.locator("#text")).to_be_focused()
    page.keyboard.type("rde\n3\n")
    see(page, "1 of 2 done").get_by_role("link", name="Fix my last one").click()
    assert_accessible(see(page, "This is your last answer"))
    page.locator("#text").fill("red")
    page.keyboard.press("Enter")
    see(page, "Changed.").get_by_text("Report the photo").click()
    assert_accessible(page)
    press(page, "It is broken")
    see(page, "Thank you for reporting")

    owner.post("/campaigns/1/pause/")
    page.reload()
    assert_accessible(see(page, "This study is paused"))
    owner.post("/campaigns/1/resume/")
    see(page, "1 of 2 done").keyboard.type("red\n3\n")
    assert_accessible(see(page, "You have earned $0.15"))
    expect(page.get_by_role("link", name="Return to Prolific")).to_have_attribute(
        "href", f"https://app.prolific.com/submissions/complete?cc={page.locator('.code').inner_text()}"
    )
    assert len(weight) == 3
    assert sum(weight.values()) < 100_000


def test_the_other_flows_and_the_robot_are_accessible(owned, start, new_page, assert_accessible):
    (site, owner), page = owned, new_page()
    owner.post("/datasets/1/release/")
    site.wait_for_jobs()
    robot = train(owner, 1, "vqa-lstm", epochs=1)
    site.wait_for_jobs()
    for flow, options in (("caption", {"entry": "code"}), ("rating", {"references": "on", "criteria": "accurate"})):
        page.goto(start(flow, **options))
        assert_accessible(page)
    press(page, "Start")
    assert_accessible(see(page, "A dog runs."))
    begin(page, start("caption"))
    assert_accessible(page)

    begin(page, start("question", robot=robot, per_item=1))
    site.wait_for_jobs()
    page.keyboard.type("Whose dog is that\n")
    assert_accessible(see(page, "The robot says red"))
    press(page, "Try another question")
    expect(page.get_by_role("button", name="Ask the robot")).to_be_visible()
    page.keyboard.type("Why is it running\n")
    see(page, "Did you fool it?").keyboard.type("1\n")
    see(page, "Saved.")
    [(sent,)] = site.sql("SELECT data FROM annotation_response")
    assert json.loads(sent).items() >= {"text": "Why is it running?", "fooled": "yes", "tries": 2}.items()


def test_a_worker_on_a_phone_loses_no_text(owned, start, new_page):
    page = new_page(viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True)
    text, send = begin(page, link := start("caption")), page.get_by_role("button", name="Send")
    text.fill("A dog")
    page.reload()
    expect(text).to_have_value("A dog")
    second_tab = page.context.new_page()
    second_tab.goto(link)
    expect(second_tab.locator("#text")).to_have_value("A dog")
    send.tap()
    expect(page.get_by_role("alert")).to_have_text("Use at least 8 words. You have 2.")
    expect(text).to_have_value("A dog")

    text.fill(CAPTION)
    page.context.set_offline(True)
    send.tap()
    see(page, "That did not go through")
    expect(text).to_have_value(CAPTION)
    page.context.set_offline(False)

    # The second half of a double click arrives just after the next task.
    page.evaluate("""() => {
        window.requests = 0;
        document.addEventListener("htmx:beforeRequest", () => window.requests++);
        document.addEventListener("htmx:afterSettle", () => {
            document.getElementById("send").click();
            window.clickedAgain = true;
        }, {once: true});
    }""")
    send.tap()
    page.wait_for_function("() => window.clickedAgain")
    expect(page.get_by_role("status")).to_have_text("Saved.")
    assert page.evaluate("window.requests") == 1
    assert owned[0].sql("SELECT text FROM annotation_caption WHERE response_id > 0") == [(CAPTION,)]
    page.reload()
    expect(text).to_have_value("")


def test_text_outlives_an_expired_lease_and_the_next_photo_needs_no_request(owned, start, new_page):
    (site, _), page = owned, new_page()
    text = begin(page, link := start("caption", per_item=1))
    shown = page.locator(".picture img").get_attribute("src")
    text.fill(CAPTION)
    site.sql(f"UPDATE annotation_slot SET leased_until = {LONG_AGO} WHERE state = 'leased'")
    Crowdworker(link)
    page.reload()
    expect(see(page, "Here is the one that you had begun.").locator("#text")).to_have_value(CAPTION)
    expect(page.locator(".picture img")).to_have_attribute("src", shown)
    press(page, "Send")
    see(page, "Saved.").wait_for_function("() => document.querySelector('.task > img').naturalWidth > 0")

    preloaded = page.evaluate("performance.now()")
    text.focus()
    page.evaluate("document.getElementById('text').dispatchEvent(new Event('paste', {bubbles: true}))")
    page.keyboard.insert_text("Two children build a tall sandcastle on the beach")
    page.keyboard.press("Enter")
    see(page, "2 done")
    page.wait_for_function("() => document.querySelector('.picture img').naturalWidth > 0")
    fetches = page.evaluate(
        "performance.getEntriesByName(document.querySelector('.picture img').src).map((e) => e.toJSON())"
    )
    assert [each["responseEnd"] < preloaded for each in fetches if each["transferSize"]] == [True]
    assert site.sql("SELECT flags FROM annotation_response ORDER BY id DESC LIMIT 1") == [("fast pasted",)]
