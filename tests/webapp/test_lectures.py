import re

from django.test import Client

from webapp.lectures.models import Exercise, Reply


def new_exercise(lab, *replies, **fields):
    lab.owner.post(f"/images/{lab.dataset.images.first().pk}/exercise/", fields)
    exercise = Exercise.objects.get()
    phones = [Client() for _ in replies]
    for phone, text in zip(phones, replies, strict=True):
        phone.post(f"/live/{exercise.code}/", {"text": text})
    return exercise, phones


def projected(lab, exercise, work, **steering):
    lab.owner.post(f"/exercises/{exercise.pk}/steer/", steering)
    work()
    return " ".join(re.sub("<.*?>", " ", lab.owner.get(f"/exercises/{exercise.pk}/projector/").text).split())


def test_nothing_shows_before_the_reveal_and_a_hidden_reply_never(lab, work):
    exercise, (phone, rude, _) = new_exercise(
        lab, "pink", "rude", "<b>red</b>", question="What colour?", output="mauve"
    )
    address = f"/live/{exercise.code}/"
    assert "You sent “blue”" in phone.post(address, {"text": "blue"}, follow=True).text
    before = projected(lab, exercise, work, hide=Reply.objects.get(text="rude").pk) + phone.get(address).text
    assert ("2 replies" in before, re.search("rude|red&|mauve", before)) == (True, None)
    rude.post(address, {"text": "ruder"})

    after = projected(lab, exercise, work, stage=1)
    assert ("blue" in after, "&lt;b&gt;red" in after, re.search("rude|mauve", after)) == (True, True, None)
    assert "Too late" in phone.post(address, {"text": "green"}).text
    assert "says mauve" in projected(lab, exercise, work, stage=3)


def test_an_answers_score_by_both_rules(lab, work):
    exercise, _ = new_exercise(lab, "Two", "2", *["3"] * 8, question="How many?", output="two")
    projected(lab, exercise, work, stage=1)
    assert "3 8 2 2" in projected(lab, exercise, work, stage=2)
    working = projected(lab, exercise, work, stage=4)
    assert all(step in working for step in ("min(2 / 3, 1) = 66.7%", "mean = 60.0%"))
    assert sorted(working.partition("Earns")[2].split()[:10]) == ["33"] * 2 + ["67"] * 8
    assert "min(1 / 3, 1) = 33.3%" in projected(lab, exercise, work, hide=Reply.objects.get(text="Two").pk)


def test_a_captions_score_and_no_test_photo(lab, work):
    exercise, _ = new_exercise(lab, "A dog runs", "A dog plays", output="a dog sits")
    projected(lab, exercise, work, stage=1)
    assert "1-grams: 2 of 3" in projected(lab, exercise, work, stage=4)
    assert lab.owner.get(f"/images/{lab.dataset.images.filter(split='test').first().pk}/exercise/").status_code == 403
