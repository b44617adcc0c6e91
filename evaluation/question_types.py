"""The labels by which VQA accuracy is broken down (Antol et al. 2015)."""

import re

OPENINGS = {
    "are", "are the", "are there", "are there any", "are these", "are they", "can you", "could", "do", "do you",
    "does the", "does this", "has", "how", "how many", "how many people are", "how many people are in", "is", "is he",
    "is it", "is that a", "is the", "is the man", "is the person", "is the woman", "is there", "is there a", "is this",
    "is this a", "is this an", "is this person", "was", "what", "what animal is", "what are", "what are the",
    "what brand", "what color", "what color are the", "what color is", "what color is the", "what does the", "what is",
    "what is in the", "what is on the", "what is the", "what is the color of the", "what is the man",
    "what is the name", "what is the person", "what is the woman", "what is this", "what kind of", "what number is",
    "what room is", "what sport is", "what time", "what type of", "where are the", "where is the", "which", "who is",
    "why", "why is the",
}  # fmt: skip
LONGEST_OPENING = max(len(opening.split()) for opening in OPENINGS)


def question_type(question: str) -> str:
    """The longest of the official openings that the question starts with."""
    words = re.findall(r"\w+", question.lower())
    openings = (" ".join(words[:length]) for length in range(LONGEST_OPENING, 0, -1))
    return next((opening for opening in openings if opening in OPENINGS), "none of the above")


def answer_type(answer: str) -> str:
    if answer in ("yes", "no"):
        return "yes/no"
    return "number" if re.fullmatch(r"\d[\d.,:]*", answer) else "other"
