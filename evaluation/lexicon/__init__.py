"""METEOR's word lists, which SPICE shares: read from the package pycocoevalcap, and indexed once for each install."""
