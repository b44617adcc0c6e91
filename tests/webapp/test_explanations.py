import pytest

from webapp.explanations.forms import CaptionForm
from webapp.leaderboards.predictions import decoded, lines_of


def explained(client, work, address, data=None):
    response = client.post(address, data)
    work()
    return client.get(response.url)


def test_the_giraffe_and_the_girl_share_n_grams_and_no_scene(lab, work):
    page = explained(lab.student, work, f"/projects/{lab.project.pk}/explain/captioning/", CaptionForm.example)
    assert "<mark>standing on top of</mark>" in page.text
    assert len(page.context["alignment"].curves) >= 6
    labels = {
        side: {node.label: node.style for node in page.context[f"{side}_graph"].nodes}
        for side in ("candidate", "references")
    }
    assert "matched" not in labels["candidate"]["giraffe"] + labels["references"]["girl"]


def test_an_items_explanation_gives_its_score_on_the_leaderboard(lab, work):
    entry = lab.upload("Entry", {3: "a red bus on the road", 4: "kids"})
    row = next(iter(decoded(lines_of(entry))))
    scores = explained(lab.student, work, f"/entries/{entry.pk}/explain/{row.id}/").context["result"]["scores"]
    assert row.scores["CIDEr"] > 0
    for key in ("CIDEr", "Bleu_4", "METEOR", "ROUGE_L", "SPICE-spaCy"):
        assert scores[key] == pytest.approx(row.scores[key])


def test_an_answer_is_shown_among_the_ten(lab, work):
    data = {"output": "Two.", "references": "2\ntwo\n" + "3\n" * 8}
    page = explained(lab.student, work, f"/projects/{lab.project.pk}/explain/vqa/", data)
    assert "2 of 10 people gave “2”" in page.text
    assert page.context["scores"][0].value == pytest.approx(60)
