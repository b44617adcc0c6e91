"""The kinds of token. At each place the rule that matches most wins, and of equals the first."""

import re
from collections.abc import Callable
from typing import NamedTuple

from evaluation.tokenizer import abbreviations
from evaluation.tokenizer.characters import DIGIT, LETTER, MARK, SYMBOL

BRACKETS = {"(": "-lrb-", ")": "-rrb-", "[": "-lsb-", "]": "-rsb-", "{": "-lcb-", "}": "-rcb-"}
SIGNS = {"¢": "cents", "£": "#", "¼": "1/4", "½": "1/2", "¾": "3/4", "⅓": "1/3", "⅔": "2/3"}
ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
QUOTES = {
    **dict.fromkeys("\x91\u2018\u201b\u2039", "`"),
    **dict.fromkeys("\x92\u2019\u203a", "'"),
    **dict.fromkeys("\x93«“", "``"),
    **dict.fromkeys('\x94»”"', "''"),
}


class Rule(NamedTuple):
    pattern: re.Pattern[str]  # group 1 is the token. What follows it counts towards the length, and is read again
    spell: Callable[[str], str]


def rule(token: str, before: str = "", spell: Callable[[str], str] = str) -> Rule:
    return Rule(re.compile(f"({token})(?:{before})"), spell)


def any_of(words: str) -> str:
    return f"(?i:{'|'.join(map(re.escape, sorted(words.split(), key=len, reverse=True)))})"


def capitalised(words: str) -> str:
    return f"(?=[A-Z]){any_of(words)}"


def replacing(table: dict[str, str]) -> Callable[[str], str]:
    def spell(token: str) -> str:
        for old, new in table.items():
            token = token.replace(old, new)
        return token

    return spell


def always(text: str) -> Callable[[str], str]:
    return lambda _: text


def ampersands(token: str) -> str:
    return token.lower().replace("&amp;", "&")


soft = replacing({"\xad": ""})
quotes = replacing({**QUOTES, "&apos;": "'", "&quot;": "''"})
joined = replacing({" ": "\xa0"})
faces = replacing({" ": "\xa0", "(": "-lrb-", ")": "-rrb-"})

SPACE = "[ \t\xa0\u2000-\u200a\u3000\n]"
A, D, AD = f"[A-Za-z{LETTER}]", f"[0-9{DIGIT}]", f"[A-Za-z0-9{LETTER}{DIGIT}]"
ACCENTED = f"(?:[A-Za-z{LETTER}{MARK}\xad]|&[aeiouAEIOU](?i:acute|grave|uml);)"
PART = f"{ACCENTED}(?:{ACCENTED}|{D})*"
WORD = rf"{PART}(?:[.!?]{PART})*"
APOSTROPHE = "(?:['\x92\u2019]|(?i:&apos;))"
ANY_APOSTROPHE = "(?:['\x92\u2019`\x91\u2018\u201b]|(?i:&apos;))"
CLITIC = f"{APOSTROPHE}(?i:[msd]|re|ve|ll)"
NOT = f"[nN]{ANY_APOSTROPHE}[tT]"
PIECE = f"(?:[dDoOlL]{ANY_APOSTROPHE}{AD})?{AD}+"
COMPOUND = f"{PIECE}(?:[-_\u058a\u2010\u2011]{PIECE})*"
INITIALS = r"[A-Za-z](?:\.[A-Za-z])+"
HYPHENATED = rf"[A-Za-z0-9][A-Za-z0-9.,\xad]*+(?:-(?:{INITIALS}\.|[A-Za-z0-9\xad]+))+"
SLASHED = "[A-Za-z0-9]+(?:-[A-Za-z]+){0,2}"
COMPANY = "[A-Z]+(?:(?:(?i:&amp;)|[+&])[A-Z]+)+"
NAME = "[A-Za-z][A-Za-z0-9_:.-]*"
TAG = rf"""<(?:[!?][A-Za-z-][^>\n]*|{NAME}(?: +{NAME}(?: *= *(?:'[^']*'|"[^"]*"))?)* */? *|/{NAME} *)>"""
PATH = r'[^ \t\n"<>|()]+[^ \t\n"<>|.!?(){},-]'
MAILBOX = r'[^ \t\n"<>|(){}\xa0]'
DOMAIN = r'[^ \t\n"<>|(){}.\xa0]+'
HOSTS = (
    r'(?i:www)\.(?:[^ \t\n"<>|.!?(){},]+\.)+[a-zA-Z]{2,4}',
    r"""(?:[^ \t\n"`'<>|.!?(){},-_$]+\.)+(?i:com|net|org|edu)""",
)
ENDING = rf"(?:{any_of(abbreviations.ENDINGS)}|{capitalised(abbreviations.STATES)}|(?i:pp?t)[ey][sS]?)\."
TITLE = rf"(?:{any_of(abbreviations.TITLES)}|[mM][ft][gG]|[A-Za-z])\."
EYE = r"[-^x=~<>']"

RULES = [
    rule(r"[cC]\+\+|[cCfF]#"),
    rule(f"(?={any_of(abbreviations.FUSED)})...", "(?i:not|na|ta|me)"),
    rule("'[tT]", "(?i:is|was)"),
    rule(TAG, spell=joined),
    rule("(?i:&(?:md|mdash|ndash);)|[\x96\x97\u2013-\u2015]", spell=always("--")),
    rule("(?i:&(?:amp|lt|gt);)", spell=lambda token: ENTITIES[token.lower()]),
    rule("(?i:&(?:ht|tl|ur|lr|qc|ql|qr|odq|cdq|#[0-9]+);)"),
    # Words, and words with apostrophes
    rule(WORD, CLITIC, soft),
    rule("[A-Za-z\xad]*[A-MO-Za-mo-z]\xad*", NOT, soft),
    rule(WORD, spell=lambda token: soft(token) or "-"),
    rule(f"{APOSTROPHE}(?i:n{APOSTROPHE}?|em|[2-9]0s|till?|cause)"),
    rule(f"(?i:[ldj]|dunkin|somethin|ol){APOSTROPHE}"),
    rule(f"[A-HJ-XZn]{ANY_APOSTROPHE}{A}{{2,}}"),
    rule(f"{A}+[aeiouyAEIOUY]{ANY_APOSTROPHE}[aeiouA-Z]{A}*"),
    rule(rf"(?i:cont'd\.?|nor'easter|c'mon|e'er|s'mores|ev'ry|li'l|nat'l|o{ANY_APOSTROPHE}o)"),
    rule(f"[yY]{APOSTROPHE}", A),
    # Addresses
    rule(r'(?i:https?)://[^ \t\n"<>|(){}]+[^ \t\n"<>|.!?(){},-]'),
    *(rule(host + path) for host in HOSTS for path in ("", f"/{PATH}")),
    rule(rf"(?:<|(?i:&lt;))?[a-zA-Z0-9]{MAILBOX}*@(?:{DOMAIN}\.)*{DOMAIN}>?"),
    rule(f"@[a-zA-Z_][a-zA-Z_0-9]*|#{ACCENTED}+"),
    # Clitics
    rule(CLITIC, "[^A-Za-z]", quotes),
    rule(NOT, "[^A-Za-z]", quotes),
    # Numbers
    rule(f"{D}{{1,2}}[-/]{D}{{1,2}}[-/]{D}{{2,4}}"),
    rule(f"[-+]?(?:{D}*(?:[.:,\xad\u066b\u066c]{D}+)+|{D}+)", spell=soft),
    rule("[\u207a\u207b\u208a\u208b]?(?:[\u2070¹²³\u2074-\u2079]+|[\u2080-\u2089]+)"),
    rule(rf"(?:{D}{{1,4}}[- \xa0])?{D}{{1,4}}(?:\\?/|\u2044){D}{{1,4}}", spell=joined),
    rule("[¢£¼½¾\u2153-\u215e]", spell=replacing(SIGNS)),
    rule(
        f"(?i:-[lr][rcs]b-|pro-|anti-|s(?:&amp;|&)(?:p-500|ls)|c\\.d\\.s|cap{APOSTROPHE}n|c{APOSTROPHE}est)",
        spell=ampersands,
    ),
    rule(rf"{SLASHED}(?:\\?/{SLASHED}){{1,2}}"),
    rule(r"[A-Z]*\$|#"),
    rule("[\x80¤\u20a0€]", spell=always("$")),
    # Full stops that stay
    rule(r"[A-Za-z](?=\.)", rf"\.{SPACE}+(?:{capitalised(abbreviations.SENTENCE_OPENERS)}|{TAG}){SPACE}"),
    rule(r"(?i:pt[ey]|co)\.", f"{SPACE}(?i:ltd|lim)"),
    rule(ENDING, r"[\s\S]{2}"),
    rule(TITLE),
    rule(rf"{INITIALS}\."),
    rule(rf"{any_of(abbreviations.BEFORE_NUMBERS)}\.", f"{SPACE}?{D}"),
    rule(f"{APOSTROPHE}[0-9][0-9]", SPACE),
    rule(rf"(?:{ACCENTED}|{D})+(?:\.(?:{ACCENTED}|{D})+)*\.{any_of(abbreviations.FILE_TYPES)}", f"{SPACE}|[.?!,]"),
    *(rule(rf"{word}\.", "[,;:\u3001]", soft) for word in (WORD, HYPHENATED, COMPOUND)),
    rule(rf"{COMPANY}\.", "[,;:\u3001]", ampersands),
    # Telephone numbers
    rule(
        r"(?:\([0-9]{2,3}\)[ \xa0]?|\+{0,2}(?:[0-9]{2,4}[- \xa0])?[0-9]{2,4}[- \xa0])[0-9]{3,4}[- \xa0]?[0-9]{3,5}",
        spell=faces,
    ),
    rule(r"(?:\+{0,2}[0-9]{2,4}\.)?[0-9]{2,4}\.[0-9]{3,4}\.[0-9]{3,5}"),
    # Faces and punctuation
    rule('"|(?i:&quot;)', spell=quotes),
    rule(r"[<>]?[:;=][-o*']?[()DPdpO\\{@|\[\]]", "[^A-Za-z0-9]", faces),
    rule(rf"{EYE}_{EYE}|\({EYE}[_.]?{EYE}\)|\([\^x=~<>']-[\^x=~<>'`]\)", spell=faces),
    rule(r"[()\[\]{}]", spell=replacing(BRACKETS)),
    rule("-+", spell=lambda token: "--" if len(token) in (3, 4) else token),
    rule(r"\.{3,5}|(?:\.[ \xa0]){2,4}\.|\u2026", spell=always("...")),
    rule(r"@+|#+|_+|\*+|(?:\\\*){1,3}|[?!]+"),
    rule(HYPHENATED, spell=soft),
    rule(COMPOUND),
    rule(COMPANY, spell=ampersands),
    rule("'", "[A-Za-z][^ \t\n\xa0]", always("`")),
    rule(CLITIC, spell=quotes),
    rule(NOT, spell=quotes),
    rule("''|[`\u2018-\u201f\x91-\x94\u2039\u203a«»]{1,2}|'|(?i:&apos;)", spell=quotes),
    rule("(?i:&nbsp;)", spell=always("")),
    rule(rf"<<|>>|[<>.,;:=/+%&~^|\\{SYMBOL}\u3001\u2044\u207a\u207b\u208a\u208b]"),
]
