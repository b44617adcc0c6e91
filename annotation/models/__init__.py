from annotation.models.annotations import Answer, Caption, Question, QuestionLabels
from annotation.models.campaigns import Campaign, Response, Slot, Worker
from annotation.models.datasets import Dataset, Image, Source, Split
from annotation.models.projects import Membership, Project, Role
from annotation.models.ratings import Candidate, Rating, System
from annotation.models.releases import Release

__all__ = [
    "Answer",
    "Campaign",
    "Candidate",
    "Caption",
    "Dataset",
    "Image",
    "Membership",
    "Project",
    "Question",
    "QuestionLabels",
    "Rating",
    "Release",
    "Response",
    "Role",
    "Slot",
    "Source",
    "Split",
    "System",
    "Worker",
]
