from annotation.models import Dataset, Image, Release, Response
from tests.crowd import Browser
from tests.factories import add, campaign_on, coco, file
from webapp.jobs.models import Job
from webapp.runs.jobs import launch


def undo(lab, work, source):
    lab.researcher.post(f"/imports/{source.pk}/undo/")
    work()
    return Job.objects.latest("pk").message


def test_imports_are_undone_from_the_last_until_something_builds_on_one(lab, work):
    released = lab.dataset.sources.latest("pk")
    add(lab.dataset, [7], file("c.json", coco({7: ["A mistake."]})))
    mistake = lab.dataset.sources.latest("pk")
    assert "A later import" in undo(lab, work, released)
    assert undo(lab, work, mistake) == ""
    assert (Image.with_staged.count(), lab.dataset.captions.filter(text="A mistake.").count()) == (6, 0)
    assert undo(lab, work, released) == "Its photos are in a release."


def test_undoing_never_takes_workers_responses_along(lab, work):
    campaign = campaign_on(lab.dataset, "caption")
    add(lab.dataset, [7])
    assert "has a campaign" in undo(lab, work, lab.dataset.sources.latest("pk"))
    assert campaign.dataset.images.count() == 7


def test_an_owner_who_types_its_name_deletes_a_dataset_and_all_that_is_in_it(lab, work):
    Browser(campaign_on(lab.dataset, "caption")).send(text="A brown dog runs across a wide green field")
    lab.upload("Entry", {3: "a bus", 4: "kids"})
    address = f"/datasets/{lab.dataset.pk}/delete/"
    assert lab.researcher.post(address, {"name": "Photos"}).status_code == 403
    assert "1 response from workers" in lab.owner.post(address, {"name": "Fotos"}).text
    work()
    assert Response.objects.exists()

    run = launch(lab.release, "show-tell", "Waiting", {}, None)
    lab.owner.post(address, {"name": "Photos"})
    work()
    assert [model.objects.count() for model in (Dataset, Image, Release, Response)] == [1, 0, 0, 0]  # the outsider's
    assert Job.objects.get(pk=run.job_id).state == "cancelled"
