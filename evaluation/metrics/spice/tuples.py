"""Reading objects, attributes and relations off a tree (Schuster et al. 2015)."""

from collections.abc import Iterator

from evaluation.metrics.spice.tree import Word, rewritten

Tuple = tuple[str, ...]  # (object,), (object, attribute) or (subject, relation, object)

BEFORE_PREPOSITIONS = frozenset({"next", "close", "out", "outside", "inside", "ahead", "away", "across", "off"})


def tuples_of(words: list[Word]) -> list[Tuple]:
    """In the official order, on which the merging of synonyms depends. The ends of a tuple are objects too."""
    words = rewritten(words)
    rules = (_actions, _states, _adjectives, _places, _possessions, _numbers, _compounds, _objects)
    return list(dict.fromkeys(found for rule in rules for word in words for found in rule(word)))


def _actions(verb: Word) -> Iterator[Tuple]:
    """As in: a man rides a horse; a man sitting on a bench; a kite flown by a child."""
    if not verb.is_verb:
        return
    name = [] if verb.lemma == "be" else [verb.lemma, *(particle.lemma for particle in verb.below("prt"))]
    for subject in _subjects(verb):
        for thing in _nouns(verb, "dobj"):
            yield subject.lemma, " ".join(name) or "be", thing.lemma
        for preposition, thing in _prepositions(verb):
            yield subject.lemma, " ".join([*name, preposition]), thing.lemma
        for agent in (noun for by in verb.below("agent") for noun in _nouns(by, "pobj")):
            yield agent.lemma, " ".join(name) or "be", subject.lemma


def _states(verb: Word) -> Iterator[Tuple]:
    """As in: the sky is blue; a dog sleeps."""
    for subject in _nouns(verb, "nsubj"):
        if verb.lemma == "be":
            yield from ((subject.lemma, state.lemma) for state in verb.all_below("acomp", "attr"))
        elif not _nouns(verb, "dobj") and not any(_prepositions(verb)):
            yield subject.lemma, verb.lemma


def _adjectives(noun: Word) -> Iterator[Tuple]:
    """As in: a black and white cat."""
    if _is_object(noun):
        adjectives = (adjective for word in (noun, *_parts(noun)) for adjective in word.all_below("amod"))
        yield from ((noun.lemma, adjective.text) for adjective in adjectives)


def _places(noun: Word) -> Iterator[Tuple]:
    """As in: a cat on a mat."""
    if _is_object(noun):
        yield from ((noun.lemma, preposition, thing.lemma) for preposition, thing in _prepositions(noun))


def _possessions(noun: Word) -> Iterator[Tuple]:
    """As in: the man's hat; a man and his dog."""
    if noun.is_noun:
        yield from ((owner.lemma, "have", noun.lemma) for owner in _nouns(noun, "poss"))


def _numbers(noun: Word) -> Iterator[Tuple]:
    """As in: two dogs; lots of dogs."""
    if noun.is_plural:
        numbers = [number.text for number in noun.below("nummod")] or [noun.quantity]
        yield from ((noun.lemma, number) for number in numbers if number)


def _compounds(noun: Word) -> Iterator[Tuple]:
    """As in: a tennis court."""
    if _is_object(noun):
        yield from ((noun.lemma, part.lemma) for part in _parts(noun))


def _objects(noun: Word) -> Iterator[Tuple]:
    if _is_object(noun):
        yield (noun.lemma,)


def _is_object(word: Word) -> bool:
    return word.is_noun and word.role not in ("compound", "nmod", "amod") and not _in_preposition(word)


def _nouns(word: Word, *roles: str) -> list[Word]:
    return [each for each in word.all_below(*roles) if each.is_noun]


def _parts(noun: Word) -> list[Word]:
    parts = noun.all_below("compound", "nmod")
    for part in parts:
        parts += part.below("compound")
    return parts


def _subjects(verb: Word) -> list[Word]:
    """A verb with no subject of its own shares that of the verb before it, or has the noun that it describes."""
    while verb.head and verb.role in ("conj", "advcl") and not verb.below("nsubj", "nsubjpass"):
        verb = verb.head
    own = _nouns(verb, "nsubj", "nsubjpass")
    return [verb.head] if not own and verb.role in ("acl", "relcl") and verb.head and verb.head.is_noun else own


def _prepositions(word: Word) -> Iterator[tuple[str, Word]]:
    """Each preposition with its noun. One may have several words: out of, next to, in front of."""
    pending = [("", each) for each in word.all_below("prep")]
    pending += [("", each) for each in word.below("advmod", "acomp", "amod") if each.text in BEFORE_PREPOSITIONS]
    for before, preposition in pending:
        name = f"{before} {preposition.text}".lstrip()
        pending += [(name, each) for each in preposition.below("prep")]
        for thing in _nouns(preposition, "pobj"):
            if thing.head is preposition and _in_preposition(thing):
                pending += [(f"{name} {thing.text}", each) for each in thing.below("prep")]
            else:
                yield name, thing


def _in_preposition(noun: Word) -> bool:
    before = noun.head.text if noun.head and noun.head.place == noun.place - 1 else ""
    return (before, noun.text) == ("in", "front") and any(child.text == "of" for child in noun.below("prep"))
