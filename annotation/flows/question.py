"""Stump the robot: ask what a person can answer from the photo and a robot cannot, as in VQA (Antol et al. 2015)."""

import re
from functools import cached_property

from django.core.exceptions import ValidationError

from annotation.flows.base import Flow, Line, ResponseForm, origin, words
from annotation.models import Question, Response

FEWEST_WORDS = 3
FILLERS = frozenset({"a", "an", "the", "this", "that", "these", "those", "is", "are", "there", "here", "of", "in"})
FILLERS |= {"photo", "picture", "image", "please"}
OWN_QUESTIONS_COMPARED = 500  # the latest ones
ALIKE = 0.75  # the share of their words that two questions must have in common to count as one
QUOTATION = re.compile(r'["“].*?["”]')
SECOND_QUESTION = re.compile(r"\?|\band,? (what|where|when|who|why|how|which) (is|are|do|does|many)\b", re.IGNORECASE)


def alike(first: str, second: str) -> bool:
    ours, theirs = set(words(first)) - FILLERS, set(words(second)) - FILLERS
    return len(ours & theirs) >= ALIKE * len(ours | theirs)


class QuestionForm(ResponseForm):
    text = Line(missing="Ask a question about the photo.", max_length=200)

    @cached_property
    def known(self) -> list[str]:
        """The photo's earlier questions, which the robot "already knows"."""
        return list(Question.objects.filter(image=self.item).order_by("pk").values_list("text", flat=True))

    def clean_text(self) -> str:
        text = self.cleaned_data["text"].rstrip("?!. ")
        if SECOND_QUESTION.search(QUOTATION.sub("", text)):
            raise ValidationError("Ask one question only.")
        if len(words(text)) < FEWEST_WORDS:
            raise ValidationError(f"Ask a whole question, of at least {FEWEST_WORDS} words.")
        if twin := next((other for other in self.known if alike(text, other)), None):
            raise ValidationError(f"The robot already knows “{twin}” Ask about something else.")
        if twin := next((other for other in self._own_questions() if alike(text, other)), None):
            raise ValidationError(f"You asked “{twin}” before. Ask something that fits only this photo.")
        return f"{text}?"

    def _own_questions(self) -> list[str]:
        if not self.worker:
            return []
        sent = self.worker.responses.filter(campaign=self.campaign).order_by("-pk")[:OWN_QUESTIONS_COMPARED]
        return [data["text"] for data in sent.values_list("data", flat=True)]


class QuestionFlow(Flow):
    name = "question"
    title = "Stump the robot"
    summary = "Workers take turns to ask what a person could answer from the photo, and a smart robot could not."
    noun = "question"
    per_item = 3
    form = QuestionForm
    one_at_a_time = True
    feeds = "answer"
    instructions = """Our robot is good with photos. It names objects, places and colours, and it can count. \
Ask it something about the photo that it will get wrong, but that any person would get right.
- Ask one question, with one answer.
- The answer must come from looking at this photo, not from general knowledge.
- Avoid questions that would suit almost any photo.
- The robot has learnt the questions listed under the photo, so ask about something else.
- Do not reuse your own questions."""

    def save(self, response: Response) -> Question:
        return Question.objects.create(
            **origin(response),
            dataset_id=response.campaign.dataset_id,
            image_id=response.item,
            text=response.data["text"],
        )
