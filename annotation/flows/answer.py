"""Answer a question about a photo, and say how sure you are, as in VQA (Antol et al. 2015)."""

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, QuerySet

from annotation.flows.base import Flow, Line, OptionsForm, ResponseForm, origin, words
from annotation.models import Answer, Campaign, Image, Question, Response, Slot

MOST_WORDS = 8
NUMBER_WORD = re.compile(
    r"zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred"
    r"|(thir|four|fif|six|seven|eigh|nine)teen|(twen|thir|for|fif|six|seven|eigh|nine)ty(-\w+)?"
)
PADDED_YES_OR_NO = re.compile(r"(yes\b|no(?=\s*[,;:.!]| (?:it|he|she|they|there|i)\b)).*\w", re.IGNORECASE)


class AnswerForm(ResponseForm):
    text = Line(missing="Give an answer. If you are unsure, make your best guess.", max_length=100)
    confidence = forms.ChoiceField(
        label="Do you think your answer is right?",
        choices=[("no", "No"), ("maybe", "Maybe"), ("yes", "Yes")],
        error_messages={"required": "Say whether you think your answer is right."},
    )

    def clean_text(self) -> str:
        text = self.cleaned_data["text"]
        said = words(text)
        if not said:
            raise ValidationError(self.fields["text"].error_messages["required"])
        if len(said) > MOST_WORDS:
            raise ValidationError(f"Give a brief phrase, not a sentence: {MOST_WORDS} words at most.")
        if padded := PADDED_YES_OR_NO.match(text):
            raise ValidationError(f"Write just “{padded[1].lower()}”.")
        if all(map(NUMBER_WORD.fullmatch, said)):
            raise ValidationError("Write numbers in digits.")
        return text


class AnswerOptions(OptionsForm):
    only_unanswered = forms.BooleanField(
        label="Only questions that have no answers",
        help_text="This also leaves out those that another campaign is collecting answers for.",
        initial=True,
        required=False,
    )


class AnswerFlow(Flow):
    name = "answer"
    title = "Answer questions"
    summary = "Ten different workers answer each question with a brief phrase, and say how sure they are."
    noun = "answer"
    item_noun = "question"
    per_item = 10
    form = AnswerForm
    options_form = AnswerOptions
    model = Question
    instructions = """Look at the photo, and answer the question the way most people would.
- Use a word or a short phrase, such as “kitchen”. No sentences, and no opinions.
- For a yes-or-no question, write just “yes” or “no”.
- Write numbers in digits: “3”.
- If you cannot tell, give your best guess.
- Then say whether you think your answer is right."""

    def items(self, campaign: Campaign, images: QuerySet[Image]) -> QuerySet[Any, tuple[int, int, int | None]]:
        questions = Question.objects.filter(dataset=campaign.dataset, image__in=images)
        if campaign.follows:
            questions = questions.filter(source=campaign.follows.source_id)
        if campaign.options.get("only_unanswered"):
            others = list(campaign.dataset.campaigns.filter(flow=self.name).exclude(pk=campaign.pk))
            answered = Answer.objects.filter(question=OuterRef("pk"))
            awaited = Slot.objects.filter(campaign__in=others, item=OuterRef("pk"))
            questions = questions.exclude(Exists(answered)).exclude(Exists(awaited))
        return questions.values_list("pk", "image", "response__worker")

    def example(self, image: Image) -> Question:
        return Question(image=image, text="A worker's question will stand here.")

    def save(self, response: Response) -> None:
        """VQA's answers are in lower case, with no full stop. The response keeps what was typed."""
        text, confidence = response.data["text"].lower().rstrip(".!? "), response.data["confidence"]
        Answer.objects.create(**origin(response), question_id=response.item, text=text, confidence=confidence)

    def describe(self, data: dict[str, Any]) -> str:
        return f"{data['text']} (sure: {data['confidence']})"
