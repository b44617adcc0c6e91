from random import Random

from annotation.candidates import add_system
from annotation.findings.crowd import find
from annotation.models import Candidate
from tests.crowd import Browser, answer_campaign
from tests.factories import add, campaign_on


def test_consensus_histograms_and_the_worker_who_steadily_disagrees(dataset):
    campaign = answer_campaign(dataset, questions=13, per_item=4)
    workers = [Browser(campaign) for _ in range(4)]
    for n, worker in enumerate(workers):
        for turn in range(12):
            worker.answer("dark blue" if n == 3 or (n, turn) == (2, 0) else ["Red", "red.", "the red"][n])
    found = find(campaign).data
    assert (found["complete"], round(found["consensus"], 1)) == (12, 72.9)
    assert (found["commonest"], found["lengths"]) == ([("red", 35), ("dark blue", 13)], [(1, 24), (2, 24)])
    assert [found["workers"][str(each.enrolment.worker_id)]["low"] for each in workers] == [False, False, False, True]


def test_ratings_say_which_differences_are_real(dataset):
    add(dataset, range(10))
    quality, rng = {"Good": 5, "Also good": 5, "Poor": 2}, Random(0)
    systems = [add_system(dataset, name, {f"{key}.jpg": name for key in range(10)}).pk for name in quality]
    options = {"systems": systems, "references": False, "criteria": ["accurate"]}
    campaign = campaign_on(dataset, "rating", options=options, batch=18)
    for _ in range(5):
        rater = Browser(campaign)
        while rater.ticket:
            rater.send(accurate=quality[Candidate.objects.get(pk=rater.task.item).text] + rng.choice([-1, 0, 1]))
    [found] = find(campaign).data["criteria"]
    assert all(each["low"] < quality[each["name"]] < each["high"] for each in found["systems"])
    assert [pair["worse"] for pair in found["differences"] if pair["real"]] == ["Poor", "Poor"]
    assert 0.4 < found["alpha"] < 0.9
