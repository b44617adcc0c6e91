"""Whether the robot was really stumped, as the later answers settle it."""

import math
from collections import Counter, defaultdict
from itertools import chain
from typing import Any

from annotation.batches import batches
from annotation.findings.answers import normalized
from annotation.models import Answer, Campaign, Question

AGREED = 0.3  # people agree if this share gave one answer: three of ten, which VQA accuracy counts as right
WRONG = 0.2  # the robot is wrong if under this share gave its answer
Z = 1.96


def verdict(robot: str, answers: list[str]) -> str:
    said = Counter(map(normalized, answers))
    if said[normalized(robot)] >= WRONG * len(answers):
        return "right"
    return "stumped" if max(said.values()) >= AGREED * len(answers) else "unclear"


def stump_rates(campaign: Campaign) -> dict[str, Any]:
    """A round for each robot that the campaign has had."""
    wanted = dict(Campaign.objects.filter(dataset=campaign.dataset_id).values_list("source", "per_item"))
    rounds: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    questions = Question.objects.filter(source=campaign.source_id).order_by("pk").values_list("pk", "response__data")
    unheard = 0
    for batch in batches(questions.iterator()):
        heard = {pk: data for pk, data in batch if "robot" in data}
        unheard += len(batch) - len(heard)
        answers: dict[int, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for question, source, text in Answer.objects.filter(question__in=heard).values_list(
            "question", "source", "text"
        ):
            answers[question][source].append(text)
        for pk, data in heard.items():
            counts = rounds[data["robot"], data["robot_name"]]
            counts.update(questions=1, tries=data["tries"], claimed=int(data["fooled"] == "yes"))
            complete = (texts for source, texts in answers[pk].items() if len(texts) >= wanted.get(source, 0))
            if said := list(chain.from_iterable(complete)):
                counts.update(["settled", verdict(data["robot_answer"], said)])
    return {"rounds": [_round(name, counts) for (_, name), counts in rounds.items()], "unheard": unheard}


def _round(robot: str, counts: Counter[str]) -> dict[str, Any]:
    found: dict[str, Any] = {key: counts[key] for key in ("questions", "settled", "stumped", "right", "unclear")}
    found |= {"robot": robot, "tries": counts["tries"] / counts["questions"]}
    found["claimed"] = 100 * counts["claimed"] / counts["questions"]
    if n := counts["settled"]:
        share = counts["stumped"] / n
        reach = Z * math.sqrt(share * (1 - share) * n + Z**2 / 4)  # Wilson's interval
        low, high = ((share * n + Z**2 / 2 + side * reach) / (n + Z**2) for side in (-1, 1))
        found |= {"rate": 100 * share, "low": 100 * low, "high": 100 * high}
    return found
