"""The whole loop, as people go through it."""

import re
from random import Random

from playwright.sync_api import expect

from tests.visitors import PASSWORD
from webapp.demo.scenes import Scene

SPLITS = {"All in training": 3, "All in validation": 2}
PHOTOS = sum(SPLITS.values())
SUBJECTS = ["circle", "square", "triangle", "background", "corner"]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def launch(page, dataset, flow, per_item):
    page.goto(dataset)
    follow(page, "Launch a campaign")
    follow(page, flow)
    return submit_launch(page, per_item)


def submit_launch(page, per_item):
    page.locator("[name=per_item]").fill(str(per_item))
    press(page, "Launch")
    expect(page.locator(".badge.open")).to_be_visible()
    return page.get_by_label("Workers' link", exact=True).input_value()


def work(page, link, tasks, keys):
    """By keyboard alone. `keys` gives what to type for the nth task."""
    page.goto(link)
    page.get_by_role("button", name="I agree").press("Enter")
    page.get_by_role("button", name="Start").press("Enter")
    for n in range(tasks):
        expect(page.locator(".task :focus")).to_have_count(1)
        page.wait_for_function("() => document.querySelector('.picture img').naturalWidth > 0")
        ticket = page.locator("#response [name=ticket]").input_value()
        page.keyboard.type(keys(n))
        expect(page.locator(f"[value='{ticket}']")).to_have_count(0)
    expect(page.get_by_text(f"Thank you for your {tasks} ")).to_be_visible()


def test_from_photos_to_a_leaderboard_row_with_human_ratings(site, new_page):
    page, rng = new_page(), Random(1)
    page.goto(site.first_link())
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    press(page, "Create account")
    follow(page, "My project")

    for split, count in SPLITS.items():
        follow(page, "Datasets")
        follow(page, "Import")
        page.get_by_label("Dataset", exact=True).fill("Shapes")
        photos = [
            {"name": f"{split} {n}.jpg", "mimeType": "image/jpeg", "buffer": Scene.random(rng).jpeg()}
            for n in range(count)
        ]
        page.get_by_label("Files").set_input_files(photos)
        page.get_by_label("Split").select_option(label=split)
        press(page, "Import")
        expect(page.get_by_text(f"Added {count} images.")).to_be_visible()
    follow(page, "Browse the dataset")
    expect(page.locator(".gallery img")).to_have_count(PHOTOS)
    dataset = page.url

    writer, other = new_page(), new_page(viewport={"width": 390, "height": 800})
    captions = launch(page, dataset, "Write captions", per_item=2)
    work(writer, captions, PHOTOS, lambda n: f"A coloured {SUBJECTS[n]} sits alone on a plain page\n")
    work(other, captions, PHOTOS, lambda n: f"Simple drawing of one bright {SUBJECTS[n]} and nothing else\n")
    expect(page.get_by_text(f"{2 * PHOTOS} of {2 * PHOTOS} captions")).to_be_visible()  # without a reload

    questions = launch(page, dataset, "Stump the robot", per_item=1)
    work(writer, questions, PHOTOS, lambda n: f"How large is the {SUBJECTS[n]}?\n")
    follow(page, "Answers to")
    answers = page.get_by_label("Workers' link").input_value()
    work(other, answers, PHOTOS, lambda n: "small\n3\n")
    for worker in range(9):
        answerer = new_page()
        work(answerer, answers, PHOTOS, lambda n, worker=worker: f"{'small' if worker else 'tiny'}\n2\n")
        answerer.context.close()
    expect(page.get_by_text(f"{10 * PHOTOS} of {10 * PHOTOS} answers")).to_be_visible()

    page.goto(dataset)
    press(page, "Make a release")
    expect(page.get_by_role("row", name="train 3 6 3 30")).to_be_visible()
    expect(page.get_by_role("row", name="val 2 4 2 20")).to_be_visible()
    release = page.url

    for model, score in (("vqa-lstm", "Accuracy"), ("show-tell", "CIDEr")):
        page.goto(release)
        follow(page, f"Train {model}")
        follow(page, "Quick")
        press(page, "Start training")
        expect(page.locator(".figures dt").first).to_have_text(score)
        expect(page.get_by_role("img", name="Loss, by step")).to_be_visible()
        expect(page.locator(".gallery img")).to_have_count(2)

    follow(page, "Predictions")
    expect(page.locator(".predictions li")).to_have_count(2)
    expect(page.locator(".predictions li").first).to_contain_text("sits alone on a plain page")
    press(page, "Have people rate it")
    page.get_by_label("Its grammar is correct.").check()
    ratings = submit_launch(page, per_item=2)
    work(writer, ratings, 2, lambda n: "26\n")
    work(other, ratings, 2, lambda n: "36\n")

    follow(page, "Leaderboards")
    follow(page, "Captioning, validation")
    expect(page.locator("thead")).to_contain_text(re.compile("CIDEr.*Human: accurate.*Human: grammatical", re.DOTALL))
    expect(page.locator("tbody tr")).to_contain_text(re.compile(r"show-tell 1.*2\.50\s*4 ratings.*6\.00", re.DOTALL))
    assert site.sql("SELECT DISTINCT queue FROM jobs_job WHERE kind = 'train'") == [("gpu",)]
    site.wait_for_jobs()
    assert "Traceback" not in "".join(map(site.log, site.processes))
