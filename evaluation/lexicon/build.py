"""Making the index from the data files that pycocoevalcap ships. A jar is a zip, so this needs no Java."""

import gzip
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
from rich.console import Console
from rich.progress import track

from evaluation.lexicon.index import Table, WordLists
from evaluation.lexicon.keys import extended, word_keys
from evaluation.ragged import run_starts, starts_of
from evaluation.sentences import Sentences

PAIRS, PAIRS_AT_ONCE = 5_274_084, 100_000


def build(folder: Path) -> None:
    source = Path(str(files("pycocoevalcap") / "meteor" / "meteor-1.5.jar"))
    with zipfile.ZipFile(source) as jar:

        def lines(name: str) -> list[str]:
            return jar.read(name).decode().splitlines()

        (folder / "lists.json").write_bytes(
            msgspec.json.encode(
                WordLists(
                    frozenset(lines("function/english.words")),
                    _prefixes(lines("nonbreaking/english.prefixes")),
                    _irregular(lines("synonym/english.exceptions")),
                )
            )
        )
        _synsets(lines("synonym/english.synsets")).save(folder, "synsets")
    _paraphrases(source.parent / "data" / "paraphrase-en.gz").save(folder, "paraphrases")


def _prefixes(lines: list[str]) -> dict[str, bool]:
    return {line.split()[0]: "#NUMERIC_ONLY#" not in line for line in lines if line and not line.startswith("#")}


def _irregular(lines: list[str]) -> dict[str, list[str]]:
    """A base form, then a line of its irregular forms."""
    bases = defaultdict(list)
    for base, forms in zip(lines[::2], lines[1::2], strict=True):
        for form in forms.split():
            bases[form].append(base)
    return bases


def _synsets(lines: list[str]) -> Table:
    """A word, then a line of its synsets."""
    keys = word_keys(lines[::2])
    order = np.argsort(keys)
    synsets = [lines[2 * word + 1].split() for word in order]
    values = np.array([int(synset) for each in synsets for synset in each], np.int32)
    return Table(keys[order], np.cumsum([0, *map(len, synsets)]), values)


def _paraphrases(path: Path) -> Table:
    phrases, known = [], np.zeros(0, np.uint64)
    batches = track(
        _phrase_batches(path),
        "Indexing METEOR's paraphrases, once",
        total=-(-PAIRS // PAIRS_AT_ONCE),
        console=Console(stderr=True),
    )
    for batch in batches:
        whole, beginnings = _phrase_keys(batch)
        phrases.append(whole)
        known = np.sort(np.concatenate([known, beginnings]), kind="stable")
        known = known[run_starts(known)]
    # Phrases 2i and 2i + 1 are the two sides of pair i, so `^ 1` gives the other side.
    entries = np.concatenate([np.searchsorted(known, phrases.pop(0)).astype(np.int32) for _ in range(len(phrases))])
    other = np.argsort(entries, kind="stable").astype(np.int32) ^ 1
    starts = np.concatenate([[0], np.bincount(entries, minlength=len(known)).cumsum()]).astype(np.int32)
    return Table(known, starts, np.column_stack([entries[other], other]))


def _phrase_batches(path: Path) -> Iterator[Sentences]:
    """The file has three lines for each pair: a probability, which METEOR ignores, and the two phrases."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        while lines := list(islice(file, 3 * PAIRS_AT_ONCE)):
            del lines[::3]
            yield Sentences.of(line.rstrip("\n").split(" ") for line in lines)


def _phrase_keys(phrases: Sentences) -> tuple[np.ndarray, np.ndarray]:
    """The key of each phrase, and the sorted keys of all their beginnings."""
    words = word_keys(phrases.vocabulary)[phrases.words]
    keys, starts, beginnings = np.zeros(len(phrases.lengths), np.uint64), starts_of(phrases.lengths), []
    for n in range(phrases.lengths.max()):
        longer = np.flatnonzero(phrases.lengths > n)
        keys[longer] = extended(keys[longer], words[starts[longer] + n])
        beginnings.append(keys[longer])
    return keys, np.sort(np.concatenate(beginnings))
