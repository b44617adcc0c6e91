"""A trained run as the robot, on real workers."""

import re

from tests.services import eventually
from tests.visitors import Crowdworker, Visitor, launch, train
from webapp.demo.dataset import scene_files
from webapp.demo.scenes import COLOURS


def test_two_rounds_against_a_real_robot_that_answers_beside_training_and_goes_down(site):
    for file in scene_files():
        (site.folder / file.name).write_bytes(file.open().read())
    files = [path.name for path in site.folder.iterdir() if path.suffix in (".jpg", ".json", ".txt")]
    assert site.run("import", "scenes", *files).returncode == 0
    owner = Visitor(site.url)
    owner.join(site.first_link())

    def release_and_train(number, name):
        owner.post("/datasets/1/release/")
        site.wait_for_jobs()
        run = train(owner, number, "vqa-lstm", name=name, epochs=1)
        site.wait_for_jobs()
        return run

    writer = Crowdworker(launch(owner, 1, "question", robot=release_and_train(1, "First"), with_follower="on"))
    site.wait_for_jobs()
    writer.page = writer.get("").text
    site.wait_for_jobs()
    training = train(owner, 1, "show-tell", epochs=1000)
    eventually(lambda: "<polyline" in owner.get(f"/runs/{training}/").text)
    assert writer.ask("What colour is the biggest shape?") in COLOURS
    writer.ask("What colour is the biggest shape?", fooled="yes")
    [(job,)] = site.sql("SELECT id FROM jobs_job WHERE kind = 'train' AND state = 'running'")
    owner.post(f"/jobs/{job}/cancel/")

    [(token,)] = site.sql("SELECT token FROM annotation_campaign WHERE flow = 'answer'")
    for _ in range(10):
        Crowdworker(f"{site.url}/w/{token}/").send(text="turquoise", confidence="yes")
    assert re.search(r"First</th>\s*<td><strong>100%", owner.get("/campaigns/1/").text)

    second = release_and_train(2, "Second")
    assert "Make this run its robot" in owner.get(f"/runs/{second}/").text
    owner.post("/campaigns/1/robot/", {"robot": second})
    site.wait_for_jobs()
    assert writer.ask("Which corner is empty?")
    writer.ask("Which corner is empty?", fooled="no")
    assert "Second</th>" in owner.get("/campaigns/1/").text
    assert site.sql("SELECT DISTINCT queue FROM jobs_job WHERE kind LIKE 'robot%'") == [("interactive",)]

    [worker] = [each for each in site.family() if "interactive" in each.cmdline()]
    worker.suspend()
    try:
        assert writer.ask("How far apart are they?") is None
    finally:
        worker.resume()
    assert ("The robot is away" in writer.page, bool(writer.ticket)) == (True, True)
    assert site.sql("SELECT count(*) FROM annotation_question WHERE response_id > 0") == [(3,)]
