"""SPICE (Anderson et al. 2016) on a spaCy parse: parse, read off tuples, merge them into a graph, match graphs."""
