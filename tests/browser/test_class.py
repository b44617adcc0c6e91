"""A class, from its roster to its exported grades."""

import csv
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.browser.test_loop import follow, press, work
from tests.crowd import CAPTION
from tests.factories import coco, photo
from tests.visitors import PASSWORD, Visitor, launch, train
from tests.webapp.test_classes import CANVAS


def download(page, name):
    with page.expect_download() as started:
        follow(page, name)
    return started.value.path()


def with_a_release(site, owner):
    for split, keys in (("train", range(1, 4)), ("test", range(4, 12))):
        texts = {key: [f"A dog runs to w{key}", f"The dog w{key} is running"] for key in keys}
        files = [("c.json", json.dumps(coco(texts))), *((f"{key}.jpg", photo()) for key in keys)]
        owner.post("/projects/1/import/", {"name": "Dogs", "split": split}, files=[("files", each) for each in files])
        site.wait_for_jobs()
    owner.post("/datasets/1/release/")
    site.wait_for_jobs()


def test_from_the_roster_to_the_exported_grades(owned, new_page):
    site, owner = owned
    with_a_release(site, owner)
    launch(owner, 1, "caption", split="train", consent="For the course.")
    page = new_page(owner, timezone_id="Europe/Paris")
    page.goto(f"{site.url}/projects/1/class/")
    press(page, "Make a code")
    class_link = page.get_by_label("Link to join").input_value()
    follow(page, "Roster")
    page.get_by_label("Import a roster").set_input_files(
        {"name": "r.csv", "mimeType": "text/csv", "buffer": CANVAS.encode()}
    )
    press(page, "Import")
    [own_link, _] = [row["Link"] for row in csv.DictReader(download(page, "Personal links").read_text().splitlines())]

    follow(page, "Challenges")
    follow(page, "Open a challenge")
    page.get_by_label("Name", exact=True).fill("Dog cup")
    page.get_by_label("Closes").fill("2040-01-15T18:00")
    press(page, "Open it")
    challenge = page.url
    for button, name, field, extra in (
        ("Assign annotation", "Captions", "Campaign", {"quota": "2"}),
        ("Grade a challenge", "Cup", "Phase", {}),
    ):
        page.goto(f"{site.url}/projects/1/class/")
        follow(page, button)
        page.get_by_label(field, exact=True).select_option(index=1)
        for key, value in {"name": name, **extra}.items():
            page.locator(f"[name={key}]").fill(value)
        press(page, "Save")

    one, two = new_page(timezone_id="Asia/Tokyo", viewport={"width": 390, "height": 800}), new_page()
    for student, link, name in ((one, own_link, "one"), (two, class_link, "two")):
        student.goto(link)
        if student is two:
            student.get_by_label("Your e-mail address").fill("two@example.edu")
        for field, value in (("username", name), ("password1", PASSWORD), ("password2", PASSWORD)):
            student.locator(f"[name={field}]").fill(value)
        press(student, "Create account")
    expect(one.get_by_text("Mon 16 Jan 2040, 02:00 JST")).to_be_visible()
    press(one, "Work on it")
    work(one, one.url, 2, lambda n: f"{CAPTION}\n")

    # The first uploads the kit's sample, and then a better file by the command. The second enters a run.
    one.goto(challenge)
    sample = zipfile.ZipFile(download(one, "Starter kit")).read("dog-cup/sample_results.json")
    one.get_by_label("Results file").set_input_files(
        {"name": "s.json", "mimeType": "application/json", "buffer": sample}
    )
    press(one, "Submit")
    expect(one.get_by_text("On the public part")).to_be_visible()
    one.goto(f"{site.url}/tokens/")
    one.get_by_label("What is it for?").fill("Laptop")
    press(one, "Make a token")
    (site.folder / "best.csv").write_text(
        "image_id;caption\n" + "".join(f"{key};A dog runs to w{key}\n" for key in range(4, 12))
    )
    sent = site.run("submit", challenge, "best.csv", "--token", one.get_by_label("New token").input_value())
    assert ["Bleu_4", "public", "100.0"] in [line.split()[:3] for line in sent.stdout.splitlines()]
    refused = site.run("submit", challenge, "best.csv", "--token", "wrong")
    assert (refused.returncode, refused.stderr) == (2, "stumper: The token is wrong, or was revoked.\n")

    trainer = Visitor(site.url)
    trainer.get("/sign-in/")
    trainer.post("/sign-in/", {"username": "two", "password": PASSWORD})
    train(trainer, 1, "show-tell", epochs=1, name="Mine")
    site.wait_for_jobs()
    two.goto(challenge)
    press(two, "Enter it")
    expect(two.get_by_text("On the public part")).to_be_visible()
    follow(two, "Challenges")
    follow(two, "Dog cup")
    two.locator("main").get_by_role("link", name="Leaderboard").click()
    expect(two.locator("tr.entry")).to_have_count(2)
    expect(two.locator("tr.own .rank")).to_have_text("2")

    site.wait_for_jobs()
    site.sql("UPDATE challenges_phase SET opens_at = '2020-01-01 00:00:00', closes_at = '2020-01-02 00:00:00'")
    two.reload()
    expect(two.get_by_text("The final result")).to_be_visible()
    page.goto(f"{site.url}/projects/1/gradebook/")
    _, most, first, second = csv.reader(download(page, "Export for Canvas").read_text().splitlines())
    assert first[1:] == ["11", "S001", "one@example.edu", "A", *most[5:]] == [*first[1:5], "10.00", "5.00", "10.00"]
    assert second[5:7] == ["0.00", "0.00"]
    assert float(second[7]) < 10
    assert "private CIDEr" in download(page, "Export for Moodle").read_text()


def test_a_live_exercise_with_300_phones_and_a_real_model(owned, new_page, assert_accessible):
    site, owner = owned
    with_a_release(site, owner)
    run = train(owner, 1, "show-tell", epochs=1, name="Ours")
    site.wait_for_jobs()
    owner.post("/images/1/exercise/", {"run": run})
    projector, phone = new_page(owner), new_page()
    projector.goto(f"{site.url}/exercises/1/projector/")
    expect(projector.get_by_role("img", name="The photo")).to_be_visible()
    phone.goto(link := projector.locator(".address").inner_text())
    assert_accessible(phone)
    phone.get_by_role("textbox").fill("Something rude")
    press(phone, "Send")

    def reply(number):
        student = Visitor(link)
        student.get("")
        student.get("photo/")
        return "Watch the screen" in student.post("", {"text": f"A dog runs, says seat {number}"}).text

    with ThreadPoolExecutor(299) as hall:
        assert sum(hall.map(reply, range(299))) == 299
    expect(projector.get_by_text("300 replies")).to_be_visible()
    expect(projector.get_by_text("A dog runs")).to_have_count(0)
    press(projector, "Reveal the replies")
    projector.locator(".chips span", has_text="rude").get_by_role("button").click()
    expect(projector.get_by_text("299 replies")).to_be_visible()
    for step in ("Show the histogram", "Show the model's", "Work out its score"):
        press(projector, step)
    expect(projector.get_by_text("Against 5 of the class's captions")).to_be_visible()
    expect(projector.locator(".robot strong")).to_have_text(site.sql("SELECT output FROM lectures_exercise")[0][0])
