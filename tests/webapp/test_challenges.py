import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connections
from django.db.models import F
from django.test import Client
from django.utils import timezone

import evaluation
from annotation.models import Campaign, Candidate
from annotation.releases.make import make_release
from evaluation.errors import InputError
from tests.crowd import Browser
from tests.factories import TESTED, add, file, results
from webapp.challenges import scoring
from webapp.challenges.board import Board
from webapp.challenges.models import Challenge, Phase, Score, Submission
from webapp.challenges.parts import hidden_split


def part(contest, name):
    return [item.id for item in hidden_split(contest.challenge).parts[name]]


def close(contest):
    Phase.objects.update(closes_at=timezone.now())
    contest.phase.refresh_from_db()


def entries(board):
    return [row for row in board.rows if row.submission.team]


def test_the_kits_sample_is_a_valid_submission_and_the_kit_hides_the_references(contest):
    contest.open_challenge()
    kit = zipfile.ZipFile(io.BytesIO(contest.owner.get(f"/challenges/{contest.challenge.pk}/kit.zip").getvalue()))
    assert {"cup/README.md", "cup/train/captions.json", "cup/test/image_info.json"} <= set(kit.namelist())
    assert not any(b"secret" in kit.read(name) for name in kit.namelist())
    assert "It arrived on" in contest.enter(contest.student, kit.read("cup/sample_results.json"))
    labels = [row.label for row in Board(contest.phase).rows]
    assert sorted(labels) == sorted(["People", "Always the commonest caption", contest.challenge.teams.get().alias])


def test_scores_are_the_librarys_on_the_public_part_alone(contest):
    contest.open_challenge()
    outputs, public = results(TESTED[::3]), part(contest, "public")
    contest.enter(contest.student, {f"{key}.jpg": text for key, text in outputs.items()})
    references = hidden_split(contest.challenge).references("public")
    expected = evaluation.score_captions(references, {key: outputs[key] for key in public}, metrics=None)
    [row] = entries(Board(contest.phase))
    assert (len(public), len(row.scores)) == (20, 6)
    for key, score in row.scores.items():
        assert [score.value, score.low] == pytest.approx([100 * expected.scores[key], 100 * expected.intervals[key][0]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (dict.fromkeys([*TESTED[2:], 7], "A"), "test/image_info.json: 101, 102. Unknown: 7."),
        ([{"image_id": 101, "caption": "A"}] * 2, "appear more than once: 101"),
        (results() | {140: "long " * 200}, "Longer than 500 characters: 140."),
        (b"\x89PNG", "neither JSON nor a CSV"),
    ],
)
def test_a_refused_file_names_the_cause_and_costs_nothing(contest, content, message):
    contest.open_challenge(**{"phase-total_limit": 1})
    assert message in contest.enter(contest.student, content)
    assert "It arrived on" in contest.enter(contest.student, results())


def test_a_failure_of_ours_costs_nothing_and_can_be_scored_again(contest, monkeypatch, work):
    contest.open_challenge(**{"phase-total_limit": 1})
    with monkeypatch.context() as patch:
        patch.setattr(scoring, "_scorer", None)
        contest.enter(contest.student, results())
    failed = contest.phase.submissions.get()
    assert "does not count against any limit" in contest.student.get(failed.get_absolute_url()).text
    assert "1 left in all" in contest.student.get(contest.challenge.get_absolute_url()).text
    contest.researcher.post(f"/submissions/{failed.pk}/manage/")
    work()
    assert "used all of this phase's submissions" in contest.enter(contest.student, results())


def test_the_daily_limit_rolls_and_a_submission_counts_by_its_arrival(contest, work):
    contest.open_challenge(**{"phase-daily_limit": 1})
    contest.student.cookies["stumper_zone"] = "Asia/Tokyo"
    contest.enter(contest.student, results())
    assert " JST, " in contest.enter(contest.student, results()).partition("The next is possible at")[2][:30]
    Submission.objects.update(arrived_at=F("arrived_at") - timedelta(hours=24))
    contest.enter(contest.student, results(TESTED), scored=False)
    close(contest)
    work()
    assert "The challenge has closed." in contest.enter(contest.student, results())
    [row] = entries(Board(contest.phase))
    assert row.submission == contest.phase.submissions.latest("pk")


@pytest.mark.django_db(transaction=True)
def test_simultaneous_uploads_by_teammates_cannot_beat_a_limit(contest):
    contest.open_challenge(**{"phase-total_limit": 3})
    team, mate = f"/challenges/{contest.challenge.pk}/team/", contest.new_student("mate")
    contest.student.post(team, {"name": "Us"})
    mate.post(team, {"code": contest.challenge.teams.get().code.lower()})

    def upload(person):
        (client := Client()).cookies = person.cookies
        contest.enter(client, results(), scored=False)
        connections.close_all()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(upload, [contest.student, mate] * 4))
    assert contest.challenge.teams.get().submissions.count() == 3
    third = contest.new_student("third")
    assert "That team is full" in third.post(team, {"code": contest.challenge.teams.get().code}, follow=True).text
    assert "cannot change teams" in mate.post(team, {"leave": ""}, follow=True).text


def test_the_private_part_shows_at_the_close_with_each_teams_final_entry(contest):
    contest.open_challenge()
    chooser, other = contest.student, contest.new_student("other")
    for client in (chooser, other):
        contest.enter(client, results(part(contest, "public")))
        contest.enter(client, results(part(contest, "private")))
    final = contest.phase.submissions.order_by("pk")[1]
    assert other.post(final.get_absolute_url()).status_code == 403
    chooser.post(final.get_absolute_url())
    assert Board(contest.phase, part="private", staff=True).part == "public"
    assert [row.rank for row in entries(Board(contest.phase))] == [1, 1]
    assert "private part" not in chooser.get(final.get_absolute_url()).text

    close(contest)
    first, second = entries(Board(contest.phase))
    assert (first.submission, first.scores["CIDEr"].value > 100, second.scores["CIDEr"].value) == (final, True, 0)
    assert "private part" in chooser.get(final.get_absolute_url()).text
    assert (
        "final entry stands"
        in chooser.post(contest.phase.submissions.earliest("pk").get_absolute_url(), follow=True).text
    )


def test_a_phase_that_is_not_final_never_meets_the_private_references(contest):
    contest.open_challenge(**{"phase-is_final": ""})
    contest.enter(contest.student, results())
    close(contest)
    assert set(Score.objects.filter(submission__phase=contest.phase).values_list("part", flat=True)) == {"public"}
    assert Board(contest.phase).part == "public"


def test_close_entries_are_marked_and_any_two_can_be_compared(contest):
    contest.open_challenge()
    public = part(contest, "public")
    for name, right in (("best", public[:18]), ("near", public[1:17] + public[19:]), ("far", public[:4])):
        contest.enter(contest.new_student(name), results(right))
    rows = entries(Board(contest.phase, sort="Bleu_4"))
    assert [(row.rank, row.is_tied) for row in rows[1:]] == [(2, True), (3, False)]
    page = contest.owner.get(
        f"/phases/{contest.phase.pk}/compare/", {"entry": [rows[0].submission.pk, rows[2].submission.pk]}
    ).text
    assert "is more than chance. The first is better on 14 items, and the second on 0." in page
    assert "Best public CIDEr so far" in contest.student.get(contest.phase.get_absolute_url()).text


def test_answers_are_broken_down_only_by_groups_that_are_large(contest):
    for share, shown in ((50, True), (25, False)):
        contest.open_challenge("vqa", public_share=share)
        contest.enter(contest.student, dict.fromkeys(TESTED, "secret"))
        assert ("Accuracy by question type" in contest.student.get(contest.phase.get_absolute_url()).text) == shown


@pytest.mark.parametrize(
    ("audience", "alias", "name"), [("private", False, False), ("class", True, False), ("public", False, True)]
)
def test_who_sees_whom(contest, audience, alias, name):
    contest.open_challenge(audience=audience)
    rival = contest.new_student("rival")
    rival.post(f"/challenges/{contest.challenge.pk}/team/", {"name": "<Rivals>"})
    contest.enter(rival, results())
    page = contest.student.get(contest.phase.get_absolute_url()).text
    assert (contest.challenge.teams.get().alias in page, "&lt;Rivals&gt;" in page, "rival" in page) == (
        alias,
        name,
        False,
    )
    assert ("&lt;Rivals&gt;" in Client().get(f"/boards/{contest.challenge.token}/").text) == (audience == "public")


def test_peoples_ranking_stands_beside_the_metrics(contest, work):
    contest.open_challenge()
    contest.enter(contest.student, results(TESTED))
    contest.enter(contest.new_student("other"), results())
    contest.researcher.post(f"/phases/{contest.phase.pk}/rate/")
    work()
    rater = Browser(Campaign.objects.get())
    for _ in range(12):
        rater.send(accurate=6 if "Nothing" in rater.page else 2)
    assert [(row.rank, row.human_rank) for row in entries(Board(contest.phase, sort="human"))] == [(2, 1), (1, 2)]
    assert not Candidate.objects.filter(text__contains="secret").exists()


def test_no_import_and_no_old_release_can_uncover_a_challenges_references(contest):
    dataset, moving = contest.hidden.dataset, file("moved.txt", "101.jpg#0\tA dog.")
    contest.open_challenge()
    with pytest.raises(InputError, match="a challenge on Contest v1 hides"):
        add(dataset, [], moving, split="train")
    contest.owner.post(f"/challenges/{contest.challenge.pk}/edit/", {"delete": ""})
    add(dataset, [], moving, split="train")
    with pytest.raises(Challenge.DoesNotExist):
        contest.open_challenge()
    contest.hidden = make_release(dataset)
    contest.open_challenge()
    assert (
        len(
            json.loads(
                contest.owner.get(f"/submissions/{contest.challenge.submissions.first().pk}/results.json").getvalue()
            )
        )
        == 39
    )


def test_times_are_typed_in_the_readers_zone_and_phases_do_not_overlap(contest):
    contest.owner.cookies["stumper_zone"] = "America/New_York"
    contest.open_challenge(**{"phase-closes_at": "2030-07-01T23:59"})
    assert contest.phase.closes_at.isoformat() == "2030-07-02T03:59:00+00:00"
    assert "Mon 1 Jul 2030, 23:59 EDT" in contest.owner.get(contest.challenge.get_absolute_url()).text
    later = {"phase-name": "Next", "phase-opens_at": "2030-07-01T20:00", "phase-closes_at": "2030-08-01T00:00"}
    assert (
        "overlaps the phase “Main”" in contest.owner.post(f"/challenges/{contest.challenge.pk}/phases/new/", later).text
    )


def test_the_ordinary_test_leaderboard_is_closed_to_students_during_a_challenge(contest):
    address = f"/releases/{contest.hidden.pk}/leaderboard/captioning/test/"
    assert contest.student.get(address).status_code == 200
    contest.open_challenge()
    assert [client.get(address).status_code for client in (contest.student, contest.researcher)] == [404, 200]


def test_a_phase_cannot_close_before_its_submissions_and_can_stop_being_final(contest):
    contest.open_challenge()
    contest.enter(contest.student, results())
    address, phase = f"/phases/{contest.phase.pk}/edit/", {"phase-name": "Main", "phase-opens_at": "2020-01-01T00:00"}
    assert "have arrived since" in contest.owner.post(address, phase | {"phase-closes_at": "2021-01-01T00:00"}).text
    contest.owner.post(address, phase | {"phase-closes_at": "2998-01-01T00:00"})
    assert not Phase.objects.get().is_final
