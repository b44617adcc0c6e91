"""Set up a study in a site's database: `python -m benchmarks.annotation.stage FLOW STORED`.

Campaigns and their slots are made by Stumper. Earlier responses are written in SQL, since a million would take hours.
"""

import sys
from decimal import Decimal

from webapp.startup import load_django

load_django()

from django.db import connection, transaction  # noqa: E402
from django.db.models import Count  # noqa: E402

from annotation import photos  # noqa: E402
from annotation.batches import insert  # noqa: E402
from annotation.campaigns.launch import create_campaign, fill_slots  # noqa: E402
from annotation.models import Campaign, Candidate, Enrolment, Image, Project, Question, Worker  # noqa: E402
from annotation.quality.curation import set_gold  # noqa: E402
from tests.factories import photo  # noqa: E402

ITEMS, PER_ITEM, SHARED_IMAGES, EARLIER_WORKERS, GOLD = 10_000, 10, 1000, 1000, 100
WORD = "CASE (s.item + s.number / 7) % 4 WHEN 0 THEN 'red' WHEN 1 THEN 'yes' WHEN 2 THEN '2' ELSE 'dark blue' END"
DATA = {
    "answer": f"""'{{"confidence": "yes", "text": "' || {WORD} || '"}}'""",
    "caption": f"""'{{"text": "A ' || {WORD} || ' dog runs across field number ' || s.id || '"}}'""",
    "question": """'{"text": "What is behind thing ' || s.id || '?"}'""",
    "rating": """'{"accurate": ' || (1 + (s.item + s.number / 4) % 6) || '}'""",
}
ANNOTATIONS = {
    "answer": ("answer (question_id, text, confidence", "item, data ->> 'text', 'yes'"),
    "caption": ("caption (image_id, dataset_id, text", "item, {dataset}, data ->> 'text'"),
    "question": ("question (image_id, dataset_id, text, choices", "item, {dataset}, data ->> 'text', '[]'"),
    "rating": ("rating (candidate_id, criterion, value", "item, 'accurate', CAST(data ->> 'accurate' AS integer)"),
}


def new_campaign(flow: str, items: int) -> Campaign:
    dataset = Project.objects.get().datasets.create(name=f"{flow} {Campaign.objects.count()}")
    source, stored = dataset.sources.create(kind="generated", name="Benchmark").pk, photos.store_photo(photo())
    images = range(items if flow in ("caption", "question") else SHARED_IMAGES)
    fields = ("dataset", "source", "file_name", "given_path", *stored._fields, "split", "split_stated", "extra")
    insert(Image, fields, ((dataset.pk, source, f"{n}.jpg", "", *stored, "train", True, "{}") for n in images))
    keys, options = list(dataset.images.values_list("pk", flat=True)), {}
    if flow == "answer":
        rows = ((dataset.pk, source, keys[n % len(keys)], f"What colour is object {n}?", "[]") for n in range(items))
        insert(Question, ("dataset", "source", "image", "text", "choices"), rows)
    if flow == "rating":
        systems = [dataset.systems.create(name=f"System {n}").pk for n in range(5)]
        more = (
            (dataset.pk, source, f"{n}.jpg", "", *stored, "train", True, "{}") for n in range(len(keys), items // 5)
        )
        insert(Image, fields, more)
        keys = dataset.images.values_list("pk", flat=True)
        insert(Candidate, ("system", "image", "text"), ((each, key, "a dog runs") for each in systems for key in keys))
        options = {"systems": systems, "references": False, "criteria": ["accurate"]}
    terms = {"per_item": PER_ITEM, "options": options, "rate": Decimal("0.05"), "batch": 100_000}
    fill_slots(campaign := create_campaign(dataset=dataset, name=flow, flow=flow, **terms))
    return campaign


@transaction.atomic
def fill(campaign: Campaign, items: int, worker: str, only: str = "") -> None:
    """Fill the open slots of the first items. `worker` is SQL for who filled the slot `s`."""
    last = campaign.slots.filter(number=0, response=None).order_by("rank").values_list("rank", flat=True)[items - 1]
    slots = f"s.campaign_id = {campaign.pk} AND s.rank <= {last} AND s.response_id IS NULL {only}"
    before = campaign.responses.order_by("pk").values_list("pk", flat=True).last() or 0
    json = "jsonb" if connection.vendor == "postgresql" else "text"
    table, values = ANNOTATIONS[campaign.flow]
    with connection.cursor() as cursor:
        cursor.execute(f"""
            INSERT INTO annotation_response
                (campaign_id, worker_id, item, image_id, state, data, seconds, flags, review, reason, created_at)
            SELECT campaign_id, {worker}, item, image_id, 'accepted', CAST({DATA[campaign.flow]} AS {json}), 12,
                CASE s.id % 49 WHEN 0 THEN 'fast' ELSE '' END, CASE s.id % 49 WHEN 0 THEN 'due' ELSE '' END, '',
                CURRENT_TIMESTAMP
            FROM annotation_slot s WHERE {slots} ORDER BY s.rank""")
        cursor.execute(f"""
            UPDATE annotation_slot AS s SET state = 'filled', worker_id = {worker}, response_id = (
                SELECT id FROM annotation_response r
                WHERE r.campaign_id = s.campaign_id AND r.item = s.item AND r.worker_id = {worker}
            ) WHERE {slots}""")
        cursor.execute(f"""
            INSERT INTO annotation_{table}, source_id, response_id)
            SELECT {values.format(dataset=campaign.dataset_id)}, {campaign.source_id}, id
            FROM annotation_response WHERE campaign_id = {campaign.pk} AND id > {before}""")


def recount(campaign: Campaign) -> None:
    flagged = dict(campaign.responses.exclude(flags="").values_list("worker").annotate(Count("pk")))
    for worker, count in campaign.responses.values_list("worker").annotate(Count("pk")):
        marks = {"accepted": count} | dict.fromkeys(("fast", "flagged", "due"), flagged.get(worker, 0))
        fields = {"stage": "work", "turn": count, "version": count, "seconds": 12 * count, "marks": marks}
        Enrolment.objects.update_or_create(campaign=campaign, worker_id=worker, defaults=fields)


def study(flow: str, stored: int) -> Campaign:
    campaign = new_campaign(flow, ITEMS + stored // PER_ITEM)
    if stored:
        workers = Worker.objects.bulk_create(Worker(project=campaign.dataset.project) for _ in range(EARLIER_WORKERS))
        fill(campaign, stored // PER_ITEM, f"{workers[0].pk} + (s.item * {PER_ITEM} + s.number) % {EARLIER_WORKERS}")
        recount(campaign)
    return campaign


def add_gold(campaign: Campaign) -> None:
    for slot in campaign.slots.filter(number=0).order_by("-rank")[:GOLD]:
        set_gold(campaign, slot.item, slot.image, "red", practice=False)


def run_ahead(campaign: Campaign, items: int) -> None:
    """The newest worker has done so many items that nobody else has begun."""
    enrolment = campaign.enrolments.latest("pk")
    campaign.slots.filter(state="leased").update(state="open", worker=None, leased_until=None)
    untouched = """AND s.number = 0 AND NOT EXISTS (
        SELECT 1 FROM annotation_slot o
        WHERE o.campaign_id = s.campaign_id AND o.item = s.item AND o.state = 'filled')"""
    fill(campaign, items, str(enrolment.worker_id), untouched)
    furthest = campaign.slots.filter(worker=enrolment.worker_id).latest("rank").rank
    campaign.enrolments.filter(pk=enrolment.pk).update(rank=furthest, furthest=furthest)
    recount(campaign)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["gold"]:
            add_gold(Campaign.objects.latest("pk"))
        case ["ahead", items]:
            run_ahead(Campaign.objects.latest("pk"), int(items))
        case [flow, stored]:
            study(flow, int(stored))
