"""IMS's eleven collocations (Zhong and Ng 2010): the offsets of each one's first and last word."""

SINGLES = [(-2, -2), (-1, -1), (1, 1), (2, 2)]
PAIRS = [(-2, -1), (-1, 1), (1, 2)]
TRIPLES = [(-3, -1), (-2, 1), (-1, 2), (1, 3)]
COLLOCATIONS = SINGLES + PAIRS + TRIPLES
