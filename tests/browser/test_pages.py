"""What only a browser can show."""

from playwright.sync_api import expect

from tests.factories import photo


def test_an_uploaded_folder_keeps_its_subfolders(owned, new_page):
    site, owner = owned
    for day in ("mon", "tue"):
        (site.folder / "cam" / day).mkdir(parents=True)
        (site.folder / "cam" / day / "1.jpg").write_bytes(photo())
    (site.folder / "cam.csv").write_text("image;caption\ntue/1.jpg;Tuesday\nmon/1.jpg;Monday\n")
    page = new_page(owner)
    page.goto(f"{site.url}/projects/1/import/?dataset=Camera")
    page.get_by_label("Files").set_input_files(site.folder / "cam.csv")
    page.get_by_label("Or a folder").set_input_files(site.folder / "cam")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Added 2 images, 2 captions.")).to_be_visible()
    rows = site.sql("SELECT text, given_path FROM annotation_caption JOIN annotation_image i ON i.id = image_id")
    assert dict(rows) == {"Monday": "cam/mon/1.jpg", "Tuesday": "cam/tue/1.jpg"}
