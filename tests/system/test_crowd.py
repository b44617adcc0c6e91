import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from tests.factories import photo
from tests.visitors import Crowdworker, Visitor, launch

WORKERS, QUESTIONS = 32, 40


def test_32_workers_leave_exactly_ten_answers_from_ten_workers_on_every_question(site):
    (site.folder / "1.jpg").write_bytes(photo())
    questions = [{"question_id": n, "image_id": 1, "question": f"Is it {n}?"} for n in range(QUESTIONS)]
    (site.folder / "questions.json").write_text(json.dumps({"questions": questions}))
    assert site.run("import", "asked", "questions.json", "1.jpg", "--split", "train").returncode == 0
    owner = Visitor(site.url)
    owner.join(site.first_link())
    link = launch(owner, 1, "answer")
    site.wait_for_jobs()

    together, echoes = Barrier(WORKERS), ThreadPoolExecutor(WORKERS)

    def drain(number):
        together.wait()
        worker, sent = Crowdworker(link), 0
        while ticket := worker.ticket:
            fields = {"text": f"worker {number}", "confidence": "yes"}
            echo = echoes.submit(worker.post, "", {"ticket": ticket, **fields}) if sent % 3 == 0 else None
            worker.send(ticket, **fields)  # every third form arrives twice at once
            sent += 1
            if echo:
                worker.page = echo.result().text
        return sent

    with ThreadPoolExecutor(WORKERS) as pool, echoes:
        assert sum(pool.map(drain, range(WORKERS))) == 10 * QUESTIONS

    assert site.run("export", "asked", "--out", "release").returncode == 0
    annotations = json.loads((site.folder / "release/train/annotations.json").read_text())["annotations"]
    shapes = Counter((len(row["answers"]), len({each["answer"] for each in row["answers"]})) for row in annotations)
    assert shapes == {(10, 10): QUESTIONS}
    assert site.sql("SELECT count(*) FROM annotation_response") == [(10 * QUESTIONS,)]
