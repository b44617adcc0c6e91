"""What the official tokenizer takes each character for, as found by giving it every one of them.

The rules run on a text's *shape*, in which one stand-in replaces all the rare characters of a kind.
"""

import unicodedata
from functools import cache

LETTER, DIGIT, MARK, SYMBOL, UNKNOWN = "é", "\u0663", "\u0301", "©", "\0"

# Code points, in hexadecimal.
_OWN_RULES = (
    "9 20-7e 80 91-94 96-97 a0 a2-a4 ab ad b2-b3 b9 bb-be 58a 66b-66c 2000-200a 2010-2011 2013-2015 2018-201f 2026 "
    "2039-203a 2044 2070 2074-207b 2080-208b 20a0 20ac 2153-215e 3000-3001"
)
_SYMBOLS = (
    "a1 a5-a9 ac ae-b1 b4 b6-b8 bf d7 f7 37e 387 589 5be 5c0 5c3 5c6 5f3-5f4 600-603 606-60c 614 61b 61e-61f 66a 66d "
    "6d4 700-70d 7f6-7f8 964-965 e3f e4f 1fbd 2016-2017 2020-2023 2030-2038 203b 203e-2042 207c-207e 208c-208e 20a4 "
    "2100-2101 2103-2106 2108-2109 2114 2116-2118 211e-2123 2125 2127 2129 212e 213a-213b 2140-2144 214a-214d 214f "
    "2190-2bff 3002 3012 30fb ff01-ff0f ff1a-ff20 ff3b-ff40 ff5b-ff65 ffe0-ffe1 ffe5-ffe6"
)
_MARKS = (
    "2c2-2c5 2d2-2df 2e5-2eb 2ed 2ef-36f 375 378-379 384-385 3f6 483-487 55a-55f 591-5bd 5bf 5c1-5c2 5c4-5c5 5c7 "
    "615-61a 64b-65e 670 6d6-6e4 6e7-6ed 6fd-6fe 70f 711 730-74c 7a6-7b0 7eb-7f3 900-903 93c 93e-94e 951-955 962-963 "
    "981-983 9bc 9be-9c4 9c7-9c8 9cb-9cd 9d7 9e2-9e3 a01-a03 a3c a3e-a4f a81-a83 abc abe-acf b82 bbe-bc2 bc6-bc8 "
    "bca-bcd c01-c03 c3e-c56 d3e-d44 d46-d48 e31 e34-e3a e47-e4e eb1 eb4-ebc ec8-ecd"
)
_TOO_NEW = (  # letters and digits that Unicode gained later, and all that needs more than 16 bits, such as emoji
    "37f 528-52f 560 588 5ef 860-88e 8a1 8ad-8c9 978 980 9fc af9 c34 c5a c5d c80 cdd d04 d54-d5f de6-def e86 e89 e8c "
    "e8e-e93 e98 ea0 ea8-ea9 eac 13f5-13fd 16ee-16f8 170d 171f 1878 191d-191e 19b0-19c0 19c8-19c9 1b4c 1c80-1cbf "
    "1cf2-1cf3 1cfa 2c2f 2c5f 312e-312f 31bb-31bf 4db6-4dbf 9fcd-9fff a698-a69d a78f a794-a79f a7ab-a7f7 a8fd-a8fe "
    "a9e0-a9fe aa7e-aa7f ab30-abbf 10000-10ffff"
)
_LINE_BREAKS = "a-d 85 2028-2029"


def shape(text: str) -> str:
    return text if text.isascii() and text.isprintable() else "".join(map(_stand_in, text))


def without_line_breaks(text: str) -> str:
    return text.translate({code: " " for span in _spans(_LINE_BREAKS) for code in span})


@cache
def _stand_in(character: str) -> str:
    kinds = ((_OWN_RULES, character), (_SYMBOLS, SYMBOL), (_MARKS, MARK), (_TOO_NEW, UNKNOWN), ("1885-1886", LETTER))
    for codes, stand_in in kinds:
        if any(ord(character) in span for span in _spans(codes)):
            return stand_in
    return LETTER if character.isalpha() else DIGIT if unicodedata.category(character) == "Nd" else UNKNOWN


@cache
def _spans(codes: str) -> list[range]:
    ends = (span.split("-") for span in codes.split())
    return [range(int(span[0], 16), int(span[-1], 16) + 1) for span in ends]
