"""Stump the robot: ask what a person can answer from the photo and a robot cannot, as in VQA (Antol et al. 2015)."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django import forms
from django.core import signing
from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from annotation.findings.stumps import stump_rates
from annotation.flows.base import Data, Flow, Line, ResponseForm, origin
from annotation.flows.text import alike, words
from annotation.models import Answer, Campaign, Question, Response
from annotation.robot import robots

FEWEST_WORDS = 3
OWN_QUESTIONS_COMPARED = 500  # the latest ones
QUOTATION = re.compile(r'["“].*?["”]')
SECOND_QUESTION = re.compile(r"\?|\band,? (what|where|when|who|why|how|which) (is|are|do|does|many)\b", re.IGNORECASE)


class QuestionForm(ResponseForm):
    """With a robot it is sent twice: to hear the answer, and to say whether that was wrong."""

    text = Line(missing="Ask a question about the photo.", max_length=200)
    fooled = forms.ChoiceField(
        label="Did you fool it?", choices=[("yes", "Yes, it is wrong"), ("no", "No, it is right")], required=False
    )

    @cached_property
    def known(self) -> list[str]:
        """The photo's earlier questions, which the robot "already knows"."""
        questions = Question.with_staged.filter(image=self.item, source__ready=True).order_by("pk")
        rows = questions.values_list("text", "response__state", "response__worker")
        own = self.worker if self.fixing else -1
        return [text for text, state, worker in rows if text and state != Response.State.REJECTED and worker != own]

    @cached_property
    def exchange(self) -> Data:
        """The last question put to the robot, and its answer. The form carries it, signed."""
        try:
            return self._signer().unsign_object(self.data.get("exchange", ""))
        except signing.BadSignature:
            return {}

    @property
    def signed_exchange(self) -> str:
        return self._signer().sign_object(self.exchange)

    @property
    def is_answered(self) -> bool:  # type: ignore[override]
        return self.is_bound and "text" not in self.errors and self.cleaned_data["text"] == self.exchange.get("text")

    def consult(self) -> bool:
        text = self.cleaned_data["text"]
        if self.is_answered or not (reply := self.campaign.robot and robots().ask(self.campaign, self.item, text)):
            return False
        robot = {"robot": self.campaign.robot, "robot_name": reply.robot, "robot_answer": reply.answer}
        self.exchange = {"text": text, **robot, "tries": self.exchange.get("tries", 0) + 1}
        self.data = {key: self.data.get(key) for key in ("text", "pasted")}  # a verdict on an earlier answer is void
        return True

    def clean(self) -> Data:
        fooled = self.cleaned_data.pop("fooled", "")
        if not self.is_answered:
            return self.cleaned_data
        if not fooled:
            self.add_error("fooled", "Say whether you fooled the robot, or change your question.")
        return self.exchange | {"fooled": fooled}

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
        theirs = self.campaign.responses.filter(worker=self.worker, state__in=Response.SENT)
        latest = theirs.exclude(item=self.item).order_by("-created_at")[:OWN_QUESTIONS_COMPARED]
        return [data["text"] for data in latest.values_list("data", flat=True)]

    def _signer(self) -> signing.Signer:
        return signing.Signer(salt=f"exchange:{self.campaign.pk}:{self.worker}:{self.item}")


class QuestionFlow(Flow):
    name = "question"
    title = "Stump the robot"
    summary = "Workers take turns to ask what a person could answer from the photo, and a smart robot could not."
    noun = "question"
    per_item = 3
    seconds = 40
    form = QuestionForm
    annotation = Question
    one_at_a_time = True
    has_robot = True
    feeds = "answer"
    has_gold = False
    expected_label = "One that we liked"
    expected_help = "A good question about this photo, which the worker sees after writing their own."
    instructions = """Our robot is good with photos. It names objects, places and colours, and it can count. \
Ask it something about the photo that it will get wrong, but that any person would get right.
- Ask one question, with one answer.
- The answer must come from looking at this photo, not from general knowledge.
- Avoid questions that would suit almost any photo.
- The robot has learnt the questions listed under the photo, so ask about something else.
- Do not reuse your own questions.
Good: Which of the two children is about to catch the ball?
Bad: What do dogs eat? This needs no photo.
Bad: Is it nice? This suits any photo, and people would not agree."""

    def save(self, response: Response) -> Question:
        return Question.objects.create(
            **origin(response),
            dataset_id=response.campaign.dataset_id,
            image_id=response.item,
            text=response.data["text"],
        )

    def retract(self, responses: QuerySet[Response]) -> None:
        """The rows stay, empty, because other workers' tasks may point to them."""
        Question.with_staged.filter(response__in=responses).update(text="", accepted=False, response=None)

    def is_built_on(self, response: Response) -> bool:
        return Answer.with_staged.filter(question__response=response).exists()

    def columns(self, campaign: Campaign) -> list[str]:
        return ["text", "robot_name", "robot_answer", "fooled", "tries"]

    def describe(self, data: Data) -> str:
        if "robot" not in data:
            return data["text"]
        verdict = "wrong" if data["fooled"] == "yes" else "right"
        return f"{data['text']} (robot: “{data['robot_answer']}”, which the writer calls {verdict})"

    def findings(self, campaign: Campaign, items: Iterator[list[Data]]) -> dict[str, Any]:
        return stump_rates(campaign)
