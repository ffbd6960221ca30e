"""Other people's parts of speech, as `Tag`s."""

from fastsense.text.tokens import Tag

_PENN_NAMES = {
    Tag.NOUN: "NN NNS",
    Tag.VERB: "VB VBD VBG VBN VBP VBZ",
    Tag.ADJ: "JJ JJR JJS",
    Tag.ADV: "RB RBR RBS",
    Tag.PROPN: "NNP NNPS NP NPS",
    Tag.AUX: "MD",
    Tag.PRON: "PRP PRP$ PP PR WP WP$ EX",
    Tag.DET: "DT PDT WDT",
    Tag.ADP: "IN",
    Tag.NUM: "CD",
    Tag.CONJ: "CC WRB",
    Tag.PART: "TO POS RP",
    Tag.PUNCT: ". , : ( ) `` '' -LRB- -RRB- HYPH",
}
PENN = {name: tag for tag, names in _PENN_NAMES.items() for name in names.split()}

# The digit after the % of a sense key; 5 is a satellite adjective.
KEY_TYPES = {"1": Tag.NOUN, "2": Tag.VERB, "3": Tag.ADJ, "4": Tag.ADV, "5": Tag.ADJ}

# Universal Dependencies, the older universal set that unified XML uses, and WordNet's letters.
_UNIVERSAL = {tag.name: tag for tag in Tag} | {
    "CCONJ": Tag.CONJ,
    "SCONJ": Tag.ADP,
    "PRT": Tag.PART,
    "N": Tag.NOUN,
    "V": Tag.VERB,
    "A": Tag.ADJ,
    "S": Tag.ADJ,
    "J": Tag.ADJ,
    "R": Tag.ADV,
}
_ANY = PENN | _UNIVERSAL

_AUXILIARIES = """
    be am is are was were been being 'm 're 's ai have has had having 've 'd do does did
    can ca could may might must shall sha should will wo would ought 'll
"""
AUXILIARIES = frozenset(_AUXILIARIES.split())  # the forms that can be one


def tag_named(name: str) -> Tag:
    """The tag for a name in any of the usual sets. Of SemCor's undecided `NN|SYM`, the first counts."""
    return _ANY.get(name.upper().partition("|")[0], Tag.OTHER)


def tag_of_key(key: str) -> Tag | None:
    return KEY_TYPES.get(key.rpartition("%")[2][:1])
