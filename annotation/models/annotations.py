"""The references: what people wrote about images, whether imported or collected."""

from django.db import models

from annotation.models.datasets import Image, Numbered, Sourced


class Annotation(Sourced):
    response = models.ForeignKey("Response", models.CASCADE, null=True, related_name="+")  # none if imported
    text = models.TextField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.text


class Caption(Annotation, Numbered):
    image = models.ForeignKey(Image, models.CASCADE, related_name="captions")

    class Meta(Numbered.Meta):
        pass


class Question(Annotation, Numbered):
    image = models.ForeignKey(Image, models.CASCADE, related_name="questions")
    choices = models.JSONField(default=list)

    class Meta(Numbered.Meta):
        pass


class Answer(Annotation):
    question = models.ForeignKey(Question, models.CASCADE, related_name="answers")
    confidence = models.TextField(blank=True)
    number = models.SmallIntegerField(null=True)  # the imported `answer_id`


class QuestionLabels(Sourced):
    """The labels that came with a question's imported answers. For other questions, a release derives them."""

    question = models.OneToOneField(Question, models.CASCADE, related_name="labels")
    question_type = models.TextField()
    answer_type = models.TextField()
    multiple_choice_answer = models.TextField()

    def __str__(self) -> str:
        return self.question_type
