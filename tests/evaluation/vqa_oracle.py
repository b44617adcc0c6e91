"""Today's official VQA rule as a plain loop, one question and one mark at a time."""

import re
from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal

from evaluation.answers import SPELLINGS

NUMBER, STOP = re.compile(r"\d,\d"), re.compile(r"\.(?!\d)")


def cleaned(text):
    result = text
    for mark in ';/[]"{}()=+\\_-><@`,?!':
        vanishes = mark + " " in text or " " + mark in text or NUMBER.search(text)
        result = result.replace(mark, "" if vanishes else " ")
    words = STOP.sub("", result, 32).lower().split()
    return " ".join(SPELLINGS.get(word, word) for word in words if word not in ("a", "an", "the"))


def accuracy(prediction, answers):
    texts = [text.replace("\n", " ").replace("\t", " ").strip() for text in (prediction, *answers)]
    prediction, *answers = map(cleaned, texts) if len(set(texts[1:])) > 1 else texts
    credits = [min(1, (answers[:n] + answers[n + 1 :]).count(prediction) / 3) for n in range(len(answers))]
    return sum(credits) / len(credits)


def official_vqa(annotations, results):
    """Both are the lists of the official files."""
    predictions, groups = {row["question_id"]: row["answer"] for row in results}, defaultdict(list)
    for row in annotations:
        value = accuracy(predictions[row["question_id"]], [each["answer"] for each in row["answers"]])
        for key in ("accuracy", f"answer_type:{row['answer_type']}", f"question_type:{row['question_type']}"):
            groups[key].append(value)
    means = {key: Decimal(100 * sum(values) / len(values)) for key, values in groups.items()}
    return {key: float(mean.quantize(Decimal("0.01"), ROUND_HALF_UP)) for key, mean in means.items()}
