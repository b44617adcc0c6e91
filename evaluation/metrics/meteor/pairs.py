"""Each candidate with each of its references."""

import numpy as np

from evaluation.corpus import Candidates
from evaluation.errors import InputError
from evaluation.metrics.meteor.formula import STAGE_WEIGHTS, score
from evaluation.metrics.meteor.matches import Finder, Matches
from evaluation.metrics.meteor.normalize import normalized
from evaluation.metrics.meteor.search import Search
from evaluation.metrics.meteor.side import Side
from evaluation.ragged import starts_of

MOST_MATCHES = 100_000  # for one pair


class Pairs:
    def __init__(self, finder: Finder, candidates: Candidates) -> None:
        self.ours = Side.of(normalized(candidates.tokens, without="|||"), candidates.images)
        self.theirs, self.candidates = finder.theirs, candidates
        self.matches = finder.find(self.ours, candidates)
        counts = np.bincount(self.matches.pair, minlength=1)
        if counts.max() > MOST_MATCHES:
            text = candidates.tokens.line(candidates.pair_candidate[counts.argmax()])
            raise InputError(f'"{text[:40]}..." and a reference repeat too many words for METEOR. Shorten either.')

        sides = (self.ours, candidates.pair_candidate), (self.theirs, candidates.pair_reference)
        self.starts = [side.sentences.starts[sentence] for side, sentence in sides]
        self.lengths = [side.sentences.lengths[sentence] for side, sentence in sides]
        self.weights = [self.ours.weight(self.starts[0], self.lengths[0])]
        self.weights += [self.theirs.weight(self.starts[1], self.lengths[1])]

    def align(self, chosen: np.ndarray) -> tuple[Matches, np.ndarray]:
        """The alignments of the pairs in a mask, and the statistics of all: those not chosen match nothing."""
        pairs, chunks = np.flatnonzero(chosen), np.zeros(len(chosen), np.int64)
        matches = self.matches.take(np.flatnonzero(chosen[self.matches.pair])).listed()
        if len(pairs):
            renumbered = matches._replace(pair=(np.cumsum(chosen) - 1)[matches.pair])
            rows, chunks[pairs] = Search(renumbered, *(lengths[pairs] for lengths in self.lengths)).run()
            matches = matches.take(rows)
        ours, theirs, words = (np.bincount(matches.pair, values, len(chosen)) for values in self._worth(matches))
        whole = (words == sum(self.lengths)) & (chunks == 1)
        return matches, np.column_stack([ours, theirs, *self.weights, words, np.where(whole, 0, chunks)])

    def ceilings(self) -> np.ndarray:
        """For each pair, a score that no alignment can pass."""
        matches = self.matches
        # Places for the words of all pairs, with a spare one after each sentence.
        firsts = [starts_of(lengths + 1) for lengths in self.lengths]
        places = [firsts[0][matches.pair] + matches.our_start, firsts[1][matches.pair] + matches.their_start]

        def most(values: np.ndarray) -> np.ndarray:
            """A bound on an alignment's sum: at most one of its matches starts at any word, on either side."""
            sums = []
            for first, place, lengths in zip(firsts, places, self.lengths, strict=True):
                best = np.zeros(first[-1] + lengths[-1] + 1, values.dtype)
                np.maximum.at(best, place, values)
                sums.append(np.add.reduceat(best, first, dtype=np.int64))
            return np.minimum(*sums)

        # A chunk can go on after a match only if another starts right behind it on both sides. Bits may be shared
        # between far-apart words, which only raises the bound.
        starting = np.zeros(firsts[1][-1] + self.lengths[1][-1] + 1, np.int64)
        np.bitwise_or.at(starting, places[1], 1 << (matches.our_start & 63))
        goes_on = starting[places[1] + matches.their_length] >> ((matches.our_start + matches.our_length) & 63) & 1

        ours, theirs, words = self._worth(matches)
        in_one_chunk = 2 + most(words - 2 + 2 * goes_on)  # the least fragmented that matches can be
        chunks = in_one_chunk < sum(self.lengths)
        return score(np.column_stack([most(ours), most(theirs), *self.weights, in_one_chunk, chunks]))

    def _worth(self, matches: Matches) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each match's weight on our side and on theirs, and its number of words."""
        ours = self.ours.weight(self.starts[0][matches.pair] + matches.our_start, matches.our_length)
        theirs = self.theirs.weight(self.starts[1][matches.pair] + matches.their_start, matches.their_length)
        stage = STAGE_WEIGHTS[matches.stage]
        return stage * ours, stage * theirs, matches.our_length + matches.their_length
