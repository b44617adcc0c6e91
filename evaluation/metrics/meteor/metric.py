"""METEOR as a metric."""

from typing import Any

import numpy as np

from evaluation.bootstrap import Scores
from evaluation.corpus import Candidates, References
from evaluation.metrics.base import Metric
from evaluation.metrics.meteor import formula
from evaluation.metrics.meteor.matches import Finder
from evaluation.metrics.meteor.normalize import normalized
from evaluation.metrics.meteor.pairs import Pairs
from evaluation.metrics.meteor.side import Side

ROUNDING = 1e-12


class Meteor(Metric):
    """A caption takes the statistics of its best reference, and the corpus pools them: it is not a mean of scores."""

    signature = "meteor(1.5,en,norm)"

    def __init__(self, references: References) -> None:
        super().__init__(references)
        side = references.prepared("meteor", Side, lambda each: Side.of(normalized(each.tokens), each.images))
        self.finder = Finder(side)

    def statistics(self, candidates: Candidates) -> np.ndarray:
        """Align with the most promising reference, and then only with those that might still beat it."""
        pairs = Pairs(self.finder, candidates)
        ceilings = pairs.ceilings()
        promising = np.zeros(len(ceilings), bool)
        promising[_first_best(candidates, ceilings)] = True
        _, statistics = pairs.align(promising)

        to_beat = candidates.best(formula.score(statistics))[candidates.pair_candidate]
        rivals = ~promising & (ceilings >= to_beat - ROUNDING)
        statistics[rivals] = pairs.align(rivals)[1][rivals]
        return statistics[_first_best(candidates, formula.score(statistics))]

    def scores(self, totals: np.ndarray) -> Scores:
        return {"METEOR": formula.score(totals)}

    def explain(self, candidate: Candidates) -> dict[str, Any]:
        pairs = Pairs(self.finder, candidate)
        matches, statistics = pairs.align(np.ones(len(candidate.pair_reference), bool))
        [best] = _first_best(candidate, formula.score(statistics)).tolist()
        rows = np.column_stack(matches.take(matches.pair == best).listed()).tolist()
        return {
            "reference": best,
            "candidate_words": pairs.ours.sentences.text(0),
            "reference_words": pairs.theirs.sentences.text(candidate.pair_reference[best]),
            "matches": [
                {"candidate": [i, i + m], "reference": [j, j + n], "stage": formula.STAGE_NAMES[stage]}
                for _, i, m, j, n, stage, _ in rows
            ],
            "chunks": max(int(statistics[best, formula.CHUNKS]), bool(rows) * 1),
            **{name: float(value) for name, value in formula.parts(statistics[best]).items()},
        }


def _first_best(candidates: Candidates, values: np.ndarray) -> np.ndarray:
    """Each candidate's first pair with the highest value."""
    best = np.flatnonzero(values == candidates.best(values)[candidates.pair_candidate])
    return best[np.searchsorted(best, candidates.first_pair)]
