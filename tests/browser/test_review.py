from playwright.sync_api import expect

from tests.factories import photo
from tests.visitors import Crowdworker, launch


def test_a_review_by_keyboard_alone(owned, new_page):
    site, owner = owned
    owner.post("/projects/1/import/", {"name": "Pets"}, files=[("files", (f"{n}.jpg", photo())) for n in range(3)])
    site.wait_for_jobs()
    link = launch(owner, 1, "caption", per_item=2, needs_review="on")
    site.wait_for_jobs()
    for name in ("first", "second"):
        worker = Crowdworker(link)
        for n in range(3):
            worker.send(text=f"The {name} worker writes caption {n} of the three")
    page = new_page(owner)
    page.goto(f"{site.url}/campaigns/1/review/")

    def after(keys, notice, current):
        page.keyboard.type(keys)
        expect(page.get_by_role("status")).to_contain_text(notice)
        expect(page.locator("[data-current]")).to_contain_text(current)
        return [state for (state,) in site.sql("SELECT state FROM annotation_response ORDER BY id")]

    assert after("ja", "Accepted a response", "first worker writes caption 2")[:3] == ["pending", "accepted", "pending"]
    assert after("r2", "Rejected a response", "second worker writes caption 0")[2] == "rejected"
    assert after("R0Just junk\n", "Rejected 3 responses", "first worker writes caption 0")[3:] == ["rejected"] * 3
    assert site.sql("SELECT count(*) FROM annotation_response WHERE reason = 'Just junk'") == [(3,)]
    assert site.sql("SELECT count(*) FROM annotation_slot WHERE state = 'open'") == [(4,)]
    assert after("u", "Undone: Rejected 3", "first worker writes caption 0")[3:] == ["pending"] * 3
    assert after("jA", "Accepted 3 responses", "first worker writes caption 0")[3:] == ["accepted"] * 3
    after("b", "is blocked", "blocked")
