"""Every address, as everyone who should not get it."""

import html
import io
import re
import zipfile
from urllib.parse import urljoin

import pytest
from django.test import Client
from django.urls import get_resolver, reverse

from annotation.imports import import_files
from annotation.releases.make import make_release
from tests.factories import campaign_on, file
from webapp.jobs.models import Job
from webapp.runs.jobs import launch

STAFF_ONLY = re.compile(
    r"campaign|worker|payout|agreement|import|people|invitation|member|dataset-sources|dataset-delete|release-make|entry-rate"
)


@pytest.fixture
def addresses(lab):
    """The address of every page that belongs to a project, by name."""
    entry = lab.upload("Entry", {5: "a zebra", 6: "a kite"}, "test")
    lab.owner.post(f"/entries/{entry.pk}/explain/5/")
    campaign = campaign_on(lab.dataset, "caption", split="train", entry="code")
    rows = {
        "workers": lab.project.workers.create(),
        "payouts": campaign.payouts.create(),
        "projects": lab.project,
        "datasets": lab.dataset,
        "images": lab.dataset.images.last(),
        "imports": lab.dataset.sources.first(),
        "campaigns": campaign,
        "releases": lab.release,
        "runs": launch(lab.release, "show-tell", "Run", {}, None),
        "entries": entry,
        "jobs": entry.job,
        "agreements": entry.job,
        "explanations": Job.objects.get(kind="explain"),
        "invitations": lab.project.invitations.create(role="owner"),
        "members": lab.project.memberships.get(role="researcher"),
    }
    others = {
        "size": "small",
        "flow_name": "caption",
        "model": "show-tell",
        "task": "captioning",
        "split": "test",
        "item": 5,
        "file": "record",
    }
    patterns = [each for section in get_resolver().url_patterns for each in getattr(section, "url_patterns", [])]
    return {
        each.name: reverse(each.name, kwargs={name: others.get(name, row.pk) for name in each.pattern.converters})
        for each in patterns
        if "pk" in each.pattern.converters
        for row in [rows[str(each.pattern).split("/")[0]]]
    }


def statuses(client, address):
    return {client.get(address).status_code, client.post(address).status_code} - {405}


def test_to_outsiders_a_project_does_not_exist(lab, addresses):
    assert len(addresses) > 40
    for address in addresses.values():
        assert statuses(lab.outsider, address) == {404}, address
        assert Client().post(address).url.startswith("/sign-in/"), address
    assert lab.outsider.get("/").text.count('<a class="card"') == 1


def test_students_cannot_do_what_staff_do(lab, addresses):
    refused = [name for name in addresses if STAFF_ONLY.match(name)]
    refused += [
        "entry",
        "entry-results",
        "entry-delete",
        "explain-item",
        "explanation",
        "run-score",
        "run-zip",
        "job-cancel",
    ]
    for name in refused:
        assert statuses(lab.student, addresses[name]) == {403}, name
    assert not lab.upload("Peek", {5: "a", 6: "b"}, "test", client=lab.student)
    assert lab.response.status_code == 403


def everything_reachable(client, project):
    """The text of every page and download that links lead to."""
    found, waiting = {}, ["/", f"/projects/{project.pk}/"]
    while waiting:
        if (address := waiting.pop()) in found:
            continue
        response = client.get(address, follow=True)
        assert response.status_code == 200, address
        content = response.getvalue()
        if address.endswith(".zip"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            content = b"".join(map(archive.read, archive.namelist()))
        found[address] = content.decode(errors="replace")
        links = re.findall(r'<a [^>]*href="([/?].*?)"', found[address])
        waiting += [urljoin(address, html.unescape(link)) for link in links]
    return found


def test_no_link_leads_a_student_to_a_test_reference(lab, addresses, work):
    Job.objects.filter(kind="train").update(state="cancelled")
    lab.upload("Answers", {50: "red", 60: "red"}, "test", "vqa")
    lab.upload("Fine", {3: "a bus", 4: "kids"}, client=lab.student)

    def leaks(client):
        return [address for address, text in everything_reachable(client, lab.project).items() if "secret" in text]

    assert leaks(lab.student) == []
    assert len(leaks(lab.researcher)) > 5


def test_references_that_move_into_the_test_split_become_hidden_everywhere(lab):
    entry = lab.upload("Fine", {3: "a bus", 4: "kids"}, client=lab.student)
    explanation = lab.student.post(f"/entries/{entry.pk}/explain/3/").url
    options = {"systems": [], "references": True, "criteria": ["accurate"]}
    campaign = campaign_on(lab.dataset, "rating", options=options, split="val", per_item=1)

    lines = import_files(lab.dataset, [file("moved.txt", "3.jpg#0\tA bus drives past.")], split="test").report["lines"]
    assert "Students can no longer open Photos v1: it has references that are now in test." in lines
    for address in (f"/releases/{lab.release.pk}/annotations.zip", entry.get_absolute_url(), explanation):
        assert [client.get(address).status_code for client in (lab.researcher, lab.student)] == [200, 403]
    assert set(campaign.slots.filter(state="open").values_list("image__file_name", flat=True)) == {"4.jpg"}
    assert lab.student.get(f"/releases/{make_release(lab.dataset).pk}/").status_code == 200


def test_a_search_does_not_tell_a_student_what_test_references_say(lab):
    address = f"/datasets/{lab.dataset.pk}/?q=zebra"
    assert [client.get(address).context["page"].paginator.count for client in (lab.owner, lab.student)] == [1, 0]


def test_a_student_cannot_weigh_n_grams_by_the_test_split(lab):
    data = {"output": "a zebra", "references": "a zebra", "corpus": f"{lab.release.pk}:test"}
    address = f"/projects/{lab.project.pk}/explain/captioning/"
    assert [client.post(address, data).status_code for client in (lab.owner, lab.student)] == [302, 200]


def test_only_people_with_an_account_can_send_large_requests(client):
    assert client.post("/sign-in/", {"username": "x" * 3_000_000}).status_code == 413
