from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404

from annotation.models import Membership, Role
from webapp.accounts.models import Invitation
from webapp.projects.builtin import hand_over

RANKS = [Role.STUDENT.value, Role.RESEARCHER.value, Role.OWNER.value]


def first_account_invitation() -> Invitation | None:
    if User.objects.exists():
        return None
    return Invitation.objects.valid().filter(project=None).first() or Invitation.objects.create(role=Role.OWNER)


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Make the user, who may be unsaved, a member. A link can raise a role, and never lowers one."""
    membership = Membership.objects.filter(project=invitation.project_id, user=user.pk).first()
    if membership and RANKS.index(membership.role) >= RANKS.index(invitation.role):
        return
    if not invitation.is_for_many and not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise Http404  # someone else used it a moment ago
    user.save()
    if invitation.project:
        Membership.objects.update_or_create(project=invitation.project, user=user, defaults={"role": invitation.role})
    else:
        hand_over(user)
