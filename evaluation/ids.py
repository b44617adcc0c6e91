"""Lining results up with references."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

import msgspec

from evaluation.errors import InputError

T = TypeVar("T")


def some(ids: Collection[str]) -> str:
    """The first few, for a message."""
    shown = ", ".join(key[:60] for key in islice(ids, 5))
    return shown if len(ids) <= 5 else f"{shown} and {len(ids) - 5:,} more"


def by_text_id(pairs: Iterable[tuple[Any, T]], source: str) -> dict[str, T]:
    """Ids are compared as text, so 42 and "42" are one item."""
    pairs = list(pairs)
    found = {str(key): value for key, value in pairs}
    if len(found) < len(pairs):
        repeated = [key for key, times in Counter(str(key) for key, _ in pairs).items() if times > 1]
        raise InputError(f"{source}: these ids appear more than once: {some(repeated)}. Keep one entry for each.")
    if not found:
        raise InputError(f"{source} is empty: there is nothing to score.")
    return found


def checked_references(references: Mapping[Any, Sequence[str]]) -> dict[str, Sequence[str]]:
    found = by_text_id(references.items(), "references")
    if bad := [key for key, texts in found.items() if isinstance(texts, str) or not len(texts)]:
        raise InputError(f"references: each item needs a list of one or more texts, and these have none: {some(bad)}.")
    return found


def check_known(known: Mapping[str, Any], ids: Iterable[str], source: str) -> None:
    if unknown := [key for key in ids if key not in known]:
        raise InputError(
            f"{source}: these ids are not in the references: {some(unknown)}. "
            f"Check that both are of the same split; the references' ids look like {next(iter(known))}."
        )


def in_order(known: Mapping[str, Any], results: Mapping[Any, str], source: str) -> list[str]:
    """One result for each known id, in their order."""
    found = by_text_id(results.items(), source)
    check_known(known, found, source)
    if len(found) < len(known):
        missing = [key for key in known if key not in found]
        raise InputError(
            f"{source} has no result for {len(missing):,} of {len(known):,} ids: {some(missing)}. "
            "Add them (`stumper score` can also score the others alone, with --subset)."
        )
    if bad := [key for key, text in found.items() if not isinstance(text, str)]:
        raise InputError(f"{source}: a result must be one text, and these are not: {some(bad)}.")
    return [found[key] for key in known]


def restrict(references: Mapping[Any, T], ids: Iterable[Any], source: str) -> dict[str, T]:
    """The references of only these items."""
    found, wanted = by_text_id(references.items(), "references"), by_text_id(((key, key) for key in ids), source)
    check_known(found, wanted, source)
    return {key: value for key, value in found.items() if key in wanted}


def fingerprint(value: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(value, enc_hook=str)).hexdigest()
