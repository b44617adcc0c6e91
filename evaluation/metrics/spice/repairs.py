"""The parser learnt from whole sentences, and most captions are none. These undo its commonest misreadings."""

from evaluation.lexicon.index import lexicon
from evaluation.metrics.spice.tree import Word

THINGS = """
    awning bedding building ceiling clearing clothing crossing dressing drawing evening fencing filling flooring
    frosting icing king landing lettering lighting lining morning netting opening painting parking railing ring setting
    shelving siding spring string swing thing topping wedding wing writing
"""
NOUNS_IN_ING = frozenset(THINGS.split())


def repair(words: list[Word]) -> None:
    for fix in (_false_command, _false_gerund, _subject_as_compound, _noun_by_role, _irregular_plural):
        for word in words:
            fix(word)


def _false_command(word: Word) -> None:
    """In "log leaning on a fence", nobody is told to log."""
    looks_like_one = word.lemma != "be" and (word.tag in ("VB", "VBP", "VBZ") or word.text in NOUNS_IN_ING)
    if word.head is None and looks_like_one and not word.below("nsubj", "nsubjpass", "expl", "aux", "dobj", "attr"):
        _make_noun(word)
        for verb in word.below("xcomp", "advcl"):
            verb.role = "acl"


def _false_gerund(word: Word) -> None:
    """In "a cow grazing in a field", the cow is no kind of grazing."""
    doers = word.below("compound")
    if word.tag == "NN" and word.text.endswith("ing") and word.text not in NOUNS_IN_ING and doers and doers[-1].is_noun:
        doer = doers[-1]
        doer.attach(word.head, word.role)
        for modifier in [child for child in word.children if child.place < doer.place]:
            modifier.attach(doer, modifier.role)
        word.attach(doer, "acl")
        word.tag = "VBG"


def _subject_as_compound(word: Word) -> None:
    """In "fruit lying on a board", the fruit does the lying."""
    if word.role in ("compound", "nmod") and word.head and word.head.is_verb and word.head.role != "amod":
        word.role = "nsubj"


def _noun_by_role(word: Word) -> None:
    """As in "a person on surfboard" and "knife and fork"."""
    in_noun_role = word.role in ("pobj", "dobj", "nsubj") and word.tag in ("JJ", "VB", "VBP", "VBZ", "RB")
    beside_noun = word.role == "conj" and word.head and word.head.is_noun and word.tag in ("VB", "VBP")
    if in_noun_role or (beside_noun and not word.below("dobj")):
        _make_noun(word)


def _irregular_plural(word: Word) -> None:
    """The parser takes leaves for more than one leave."""
    if word.is_plural and (singulars := lexicon().lists.irregular.get(word.text)):
        word.lemma = singulars[0]


def _make_noun(word: Word) -> None:
    word.tag, word.lemma = ("NNS", word.lemma) if word.tag == "VBZ" else ("NN", word.text)
