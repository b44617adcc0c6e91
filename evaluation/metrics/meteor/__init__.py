"""METEOR 1.5 (Denkowski and Lavie 2014): normalise, list the possible matches, search for an alignment, score."""
