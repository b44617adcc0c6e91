import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling import training
from tests.modeling.conftest import one_thread  # noqa: F401  (a fixture)
from webapp.runs import curves
from webapp.runs.models import Run


def launch(client, release, model="show-tell", **changes):
    address = f"/releases/{release.pk}/train/{model}/?preset=quick"
    return client.post(address, client.get(address).context["form"].initial | {"epochs": 2} | changes)


def test_a_run_is_scored_on_validation_by_itself_and_on_test_when_staff_ask(lab, work):
    launch(lab.student, lab.release)
    work()
    run = Run.objects.get()
    assert [entry.split for entry in run.entries.all()] == ["val"]
    assert len([point for point in run.curve if point[2] is not None]) == 2
    assert "model.safetensors" in str(
        zipfile.ZipFile(io.BytesIO(lab.student.get(f"/runs/{run.pk}/run.zip").getvalue())).namelist()
    )

    assert "Score on test" not in lab.student.get(f"/runs/{run.pk}/").text
    assert lab.student.post(f"/runs/{run.pk}/score/test/").status_code == 403
    for _ in range(2):
        lab.researcher.post(f"/runs/{run.pk}/score/test/")
    work()
    assert sorted(entry.split for entry in run.entries.all()) == ["test", "val"]
    assert lab.project.jobs.filter(kind="predict").count() == 1


def test_the_trainer_is_never_given_test_references(lab, work, monkeypatch):
    given, train = [], training.train

    def watched(model, release, *arguments):
        given.extend(path.relative_to(release).as_posix() for path in release.glob("*/*.json"))
        train(model, release, *arguments)

    monkeypatch.setattr(training, "train", watched)
    launch(lab.owner, lab.release, "vqa-lstm")
    work()
    assert Run.objects.get().job.state == "done"
    assert sorted(path for path in given if path.startswith("test/")) == ["test/image_info.json", "test/questions.json"]


@pytest.mark.parametrize("change", [{"epochs": 0}, {"learning_rate": "nan"}, {"backbone": "/etc/model"}])
def test_settings_are_checked_in_the_form(lab, change):
    assert launch(lab.student, lab.release, **change).context["form"].errors.keys() == change.keys()
    assert not Run.objects.exists()


@given(st.lists(st.tuples(st.integers(1, 10**7), st.floats(0, 1e4)), min_size=1))
def test_any_curve_stays_inside_its_axes(points):
    chart = curves.chart("Loss", {"training": points})
    assert all(curves.LEFT <= x <= curves.RIGHT and curves.TOP <= y <= curves.BOTTOM for x, y in chart.lines[0][1])
    assert 2 <= len(chart.y_ticks) <= 8
