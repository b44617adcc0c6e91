"""Captions as nobody should write them."""

import random

WORDS = """
    a A The the dog Dog cat man I i x B T n o d l y s It no No fig St st Mr mr etc Inc co Ltd Wash wash Miss mfg pty
    U.S. u.s a.m. p.m Ph.D. e.g. a.k.a. vs cannot gonna Wanna can't won't it's IT'S man's dogs' I'm we'll they've he'd
    o'clock O'Neil ma'am y'all s'mores 'em 'til 'tis '90s '99 'n' n't 's black-and-white t-shirt and/or anti pro AT&T
    1 2 5 10 42 100 555 1234 1980 1,000 5.50 10:30 1/2 3rd 4x4 555-1234 12/25/2014 com www jpg txt www.example.com
    http://example.com/a?b=c me@example.org #tag @user <unk> <b> </b> &amp; &lt; &quot; &apos; &nbsp; &#39; &eacute;
    :) :-( ;) :D ^_^ C++ US$ -LRB- café naïve straße İzmir кот 一只狗 कुत्ता كلب e\u0301 co\xadop 😀
    ||| ** __ ... -- !! ?!
""".split()  # noqa: SIM905
MARKS = [
    *"....,,,''\"\"--!?:;()[]{}/\\&%$#@*_+=<>|~^`",
    *"\u2018\u2019\u2019“”«»\u2013—…£€¢¥½²°\xd7™•。、\xa0\t\u200b\u2011",
]


def awkward_captions(count, seed, glue=0.3):
    """`glue` is how often two pieces have no space between them."""
    choose = random.Random(seed)

    def piece():
        return choose.choice(MARKS if choose.random() < 0.35 else WORDS) + ("" if choose.random() < glue else " ")

    return ["".join(piece() for _ in range(choose.randint(1, 10))) for _ in range(count)]
