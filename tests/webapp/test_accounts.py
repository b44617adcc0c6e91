from datetime import timedelta

from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from annotation.models import Membership
from tests.visitors import PASSWORD
from webapp.accounts.invitations import first_account_invitation
from webapp.projects.builtin import builtin_project


def join(invitation, name, password=PASSWORD):
    return Client().post(invitation.link, {"username": name, "password1": password, "password2": password})


def invite(lab, role):
    lab.owner.post(f"/projects/{lab.project.pk}/people/", {"role": role})
    return lab.project.invitations.latest("pk")


def roles(project):
    return dict(project.memberships.values_list("user__username", "role"))


def test_the_first_link_works_once_and_gives_the_builtin_projects(db):
    before = builtin_project("default")
    invitation = first_account_invitation()
    assert first_account_invitation() == invitation
    assert "too common" in join(invitation, "first", "password").text
    assert [join(invitation, name).status_code for name in ("first", "second")] == [302, 404]
    assert first_account_invitation() is None
    assert roles(before) == roles(builtin_project("demo")) == {"first": "owner"}


def test_a_class_shares_a_link_and_staff_do_not(lab):
    for role in ("student", "researcher"):
        invitation = invite(lab, role)
        for n in (1, 2):
            join(invitation, f"{role}{n}")
    assert [name for name in roles(lab.project) if name[-1].isdigit()] == ["student1", "student2", "researcher1"]
    assert not User.objects.filter(username="researcher2").exists()


def test_a_link_never_lowers_a_role_and_is_not_spent_by_its_maker(lab):
    student, researcher = invite(lab, "student"), invite(lab, "researcher")
    for invitation in (student, researcher):
        lab.owner.post(invitation.link)
    lab.student.post(researcher.link)
    assert roles(lab.project) == {"owner": "owner", "researcher": "researcher", "student": "researcher"}


def test_old_and_withdrawn_links_do_not_work(lab):
    old, withdrawn = invite(lab, "student"), invite(lab, "student")
    lab.project.invitations.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=15))
    lab.owner.post(f"/invitations/{withdrawn.pk}/revoke/")
    assert [join(invitation, "late").status_code for invitation in (old, withdrawn)] == [404, 404]


def test_only_owners_manage_people_and_not_themselves(lab):
    owner, student = (Membership.objects.get(user__username=name) for name in ("owner", "student"))
    link = invite(lab, "owner").token
    assert link not in lab.researcher.get(f"/projects/{lab.project.pk}/people/").text
    assert lab.researcher.post(f"/projects/{lab.project.pk}/people/", {"role": "owner"}).status_code == 403
    assert lab.researcher.post(f"/members/{student.pk}/", {"role": "owner"}).status_code == 403
    assert lab.owner.post(f"/members/{owner.pk}/", {"remove": ""}).status_code == 403
    lab.owner.post(f"/members/{student.pk}/", {"remove": ""})
    assert lab.student.get(f"/projects/{lab.project.pk}/").status_code == 404


def test_students_start_no_projects(lab):
    assert [client.post("/", {"name": "Mine"}).status_code for client in (lab.researcher, lab.student)] == [302, 403]
