"""Normalising a VQA answer (Antol et al. 2015), with the quirks of the official script."""

import re

MARKS = frozenset(';/[]"{}()=+\\_-><@`,?!')
ARTICLES = frozenset({"a", "an", "the"})
NUMBERS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
CONTRACTIONS = """
    ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mightn't mustn't needn't oughtn't
    shan't shouldn't wasn't weren't won't wouldn't couldn't've hadn't've mightn't've shouldn't've wouldn't've
    could've might've must've not've should've they've we've what've where've who've would've you've
    he'd how'd it'd someone'd something'd there'd they'd where'd who'd you'd
    he'd've it'd've she'd've somebody'd've someone'd've something'd've there'd've they'd've we'd've who'd've you'd've
    how'll it'll somebody'll someone'll something'll they'll what'll who'll why'll you'll
    he's how's somebody's someone's that's there's what's when's where's who's why's
    there're they're what're why're you're ma'am o'clock 'ow's'at 'twas y'all y'all'll y'all'd've
""".split()  # noqa: SIM905
SPELLINGS = {
    **{word[:i] + word[i + 1 :]: word for word in CONTRACTIONS for i, letter in enumerate(word) if letter == "'"},
    "somebody'd": "somebodyd",  # backwards in the official table
    **{word: str(number) for number, word in enumerate(NUMBERS)},
    "none": "0",
}
MOST_STOPS = 32  # the official script passes a flag where the count belongs


def normalize_answer(text: str) -> str:
    """Lower case, no punctuation or articles, numbers as digits: "The two dogs." becomes "2 dogs"."""
    plain = text.replace(" ", "").isalnum()
    words = (text if plain else strip_punctuation(trim(text))).lower().split()
    return " ".join([SPELLINGS.get(word, word) for word in words if word not in ARTICLES])


def trim(text: str) -> str:
    return text.replace("\n", " ").replace("\t", " ").strip()


def strip_punctuation(text: str) -> str:
    """A mark becomes a space, unless it touches one somewhere or the text has a number like 1,000: then it goes."""
    if marks := MARKS.intersection(text):
        has_number = re.search(r"\d,\d", text)
        gone = {mark for mark in marks if has_number or f"{mark} " in text or f" {mark}" in text}
        text = text.translate({ord(mark): "" if mark in gone else " " for mark in marks})
    return re.sub(r"\.(?!\d)", "", text, count=MOST_STOPS) if "." in text else text
