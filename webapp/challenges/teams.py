"""Forming teams. Whoever has submitted stays where they are, so that nobody carries results or quota between two."""

import secrets

from django.db import IntegrityError, transaction
from django.utils import timezone

from annotation.models import Membership
from annotation.models.campaigns import clean_code
from evaluation.errors import InputError
from webapp.challenges.models import Challenge, Team, Teammate

ADJECTIVES = "amber bold brisk calm clever eager gentle jolly keen lucky mellow nimble plucky quiet swift witty"
ANIMALS = "badger crane dingo egret ferret gecko heron ibis koala lemur marten newt otter puffin robin tapir vole wren"


def team_of(challenge: Challenge, member: Membership) -> Team | None:
    return challenge.teams.filter(members__user=member.user_id).first()


@transaction.atomic
def own_team(challenge: Challenge, member: Membership) -> Team:
    """The member's team, locked, or a new one of them alone."""
    Membership.objects.select_for_update(no_key=True).get(pk=member.pk)
    if team := team_of(challenge, member):
        return Team.objects.select_for_update(no_key=True).get(pk=team.pk)
    while True:
        alias = " ".join(secrets.choice(words.split()) for words in (ADJECTIVES, ANIMALS)).title()
        alias += f" {secrets.randbelow(90) + 10}"
        try:
            with transaction.atomic():
                team = challenge.teams.create(name=alias, alias=alias)
        except IntegrityError:
            continue
        Teammate.objects.create(challenge=challenge, team=team, user_id=member.user_id)
        return team


def rename(challenge: Challenge, member: Membership, name: str) -> None:
    if not 0 < len(name := " ".join(name.replace("\0", "").split())) <= 50:
        raise InputError("A team's name has 1 to 50 characters.")
    try:
        with transaction.atomic():
            Team.objects.filter(pk=own_team(challenge, member).pk).update(name=name)
    except IntegrityError as error:
        raise InputError("Another team has that name.") from error


@transaction.atomic
def leave(challenge: Challenge, member: Membership) -> None:
    team = own_team(challenge, member)
    if team.submissions.counting().exists():
        raise InputError("Your team has submitted already, so you cannot change teams.")
    team.members.filter(user=member.user_id).delete()
    if not team.members.exists():
        team.delete()


@transaction.atomic
def join(challenge: Challenge, member: Membership, code: str) -> None:
    leave(challenge, member)
    if not (team := challenge.teams.select_for_update(no_key=True).filter(code=clean_code(code)).first()):
        raise InputError("No other team has that code. Ask a teammate for theirs.")
    entered = challenge.phases.filter(submissions__team=team).distinct()
    if any(phase.closes_for(team) < timezone.now() for phase in entered):
        raise InputError("That team has results in a phase that has closed, so nobody can join it now.")
    if team.members.count() >= challenge.team_size:
        raise InputError(f"That team is full: it may have {challenge.team_size}.")
    Teammate.objects.create(challenge=challenge, team=team, user_id=member.user_id)
