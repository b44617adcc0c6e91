"""Hidden references, wherever a student might look. test_rules.py says who may open each address."""

import html
import io
import re
import zipfile
from urllib.parse import urljoin

from annotation.imports import import_files
from annotation.releases.make import make_release
from tests.factories import TESTED, campaign_on, file, results
from webapp.challenges.models import Phase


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
        links = [link for link in links if "sort=" not in link or address.count("?") == 0]
        waiting += [urljoin(address, html.unescape(link)) for link in links]
    return found


def test_no_link_leads_a_student_to_a_test_reference(contest):
    lab, entry = contest, contest.upload("Entry", {5: "a zebra", 6: "a kite"}, "test")
    lab.owner.post(f"/entries/{entry.pk}/explain/5/")
    assert not lab.upload("Peek", {5: "a", 6: "b"}, "test", client=lab.student)
    for task in ("vqa", "captioning"):
        lab.open_challenge(task)
        lab.enter(lab.student, results(TESTED))
    Phase.objects.update(closes_at="2021-01-01T00:00Z")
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


def test_only_people_with_an_account_can_send_large_requests(db, client):
    assert client.post("/sign-in/", {"username": "x" * 3_000_000}).status_code == 413
