"""`stumper import` and `stumper export`. They load Django only once they run."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evaluation.errors import InputError

if TYPE_CHECKING:
    from annotation.models import Dataset, Project
    from annotation.progress import Progress

app = typer.Typer()

ProjectName = Annotated[
    str, typer.Option("--project", metavar="NAME", help="The dataset's project.", show_default="the default project")
]


class SplitChoice(StrEnum):
    train = "train"
    val = "val"
    test = "test"
    hash = "hash"


@app.command("import")
def import_(
    dataset: Annotated[str, typer.Argument(help="Its name. A new name makes a new dataset.")],
    files: Annotated[list[Path] | None, typer.Argument(help="Annotation files, split lists or photos.")] = None,
    images: Annotated[list[Path] | None, typer.Option(metavar="DIR_OR_ZIP", help="Photos. Repeatable.")] = None,
    split: Annotated[
        SplitChoice | None,
        typer.Option(help="Put all these images in one split, or deal them 80/10/10.", show_default="as the files say"),
    ] = None,
    project: ProjectName = "",
) -> None:
    """Import photos, and COCO, VQA, Flickr or Karpathy files. The format is recognised from the content."""
    if not files and not images:
        raise InputError("Name the files to import, or give photos with --images.")
    if not 0 < len(dataset.strip()) <= 100:
        raise InputError("A dataset's name has 1 to 100 characters.")
    home_project = _project(project)
    from annotation.imports import import_files
    from annotation.imports.inputs import files_at

    inputs = [file for path in [*(files or []), *(images or [])] for file in files_at(path)]
    target, created = home_project.datasets.get_or_create(name=dataset.strip())
    try:
        with _progress_bar() as progress:
            source = import_files(target, inputs, split=split.value if split else "", progress=progress)
    finally:
        if created and not target.sources.exists():
            target.delete()
    print(*(f"Read {name}." for name in source.report["files"]), *source.report["lines"], sep="\n")


@app.command()
def export(
    dataset: Annotated[str, typer.Argument(help="Its name.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    project: ProjectName = "",
) -> None:
    """Make a release, and write it out: official JSON files, images and a data card."""
    source = _dataset(dataset.strip(), project)
    from annotation.progress import portion
    from annotation.releases import folders
    from annotation.releases.make import make_release

    folders.check_free(out)
    with _progress_bar() as progress:
        release = make_release(source, portion(progress, 0, 0.7))
        folders.export(release, out, portion(progress, 0.7, 1))
    print(f"Wrote {release} ({release.short_hash}) to {out}.")
    for split in release.card["splits"]:
        print(f"  {split['name']}:", ", ".join(f"{n:,} {noun}" for noun, n in split.items() if noun != "name" and n))
    if release.card["unanswered"]:
        print(f"Questions left out because they still lack answers: {release.card['unanswered']:,}.")


def _project(name: str) -> "Project":
    from webapp.startup import open_install

    open_install()
    from annotation.models import Project
    from webapp.projects.builtin import builtin_project

    if not name:
        return builtin_project("default")
    found = list(Project.objects.filter(name=name))
    if len(found) != 1:
        names = ", ".join(Project.objects.values_list("name", flat=True)) or "none"
        raise InputError(f"{len(found) or 'No'} projects are called '{name}'. The projects: {names}.")
    return found[0]


def _dataset(name: str, project: str) -> "Dataset":
    """The dataset in that project or, if no project is named and the name is unique, in any."""
    preferred = _project(project)
    from annotation.models import Dataset

    found = list(preferred.datasets.filter(name=name))
    if not found and not project:
        found = list(Dataset.objects.filter(name=name))
    if len(found) == 1:
        return found[0]
    known = ", ".join(f"{d} (in {d.project})" for d in Dataset.objects.select_related("project")) or "none"
    problem = "Choose one with --project" if found else "Check the name and --project"
    raise InputError(f"{len(found) or 'No'} datasets are called '{name}'. {problem}. The datasets: {known}.")


@contextmanager
def _progress_bar() -> Iterator["Progress"]:
    import rich.console
    import rich.markup
    import rich.progress

    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        job = bar.add_task("Starting", total=1)
        yield lambda fraction, message: bar.update(job, completed=fraction, description=rich.markup.escape(message))
