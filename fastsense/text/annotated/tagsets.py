"""Other people's parts of speech, as `Tag`s."""

from collections.abc import Sequence

from fastsense.text.annotated.document import Word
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

BE = frozenset(["be", "am", "is", "are", "was", "were", "been", "being", "'m", "'re", "'s", "ai"])
HAVE = frozenset(["have", "has", "had", "having", "'ve", "'d"])
DO = frozenset(["do", "does", "did"])
MODALS = frozenset(
    [
        "can",
        "ca",
        "could",
        "may",
        "might",
        "must",
        "shall",
        "sha",
        "should",
        "will",
        "wo",
        "would",
        "ought",
        "'ll",
        "'d",
    ]
)


def tag_named(name: str) -> Tag:
    """The tag for a name in any of the usual sets. Of SemCor's undecided `NN|SYM`, the first counts."""
    return _ANY.get(name.upper().partition("|")[0], Tag.OTHER)


def tag_of_key(key: str) -> Tag | None:
    return KEY_TYPES.get(key.rpartition("%")[2][:1])


def with_auxiliaries(words: Sequence[Word]) -> list[Word]:
    """The sentence with `Tag.AUX` on its auxiliaries, for tag sets that call them verbs."""
    return [
        word._replace(tag=Tag.AUX) if word.tag is Tag.VERB and _is_auxiliary(words, position) else word
        for position, word in enumerate(words)
    ]


def _is_auxiliary(words: Sequence[Word], position: int) -> bool:
    word = words[position]
    text = word.text.lower()
    if word.id or not (text in BE or text in HAVE or text in DO or text in MODALS):
        return False
    if text in MODALS:
        return True
    # Adverbs may come before the main verb, and so may the subject of a question.
    for following in words[position + 1 : position + 5]:
        if following.tag not in (Tag.ADV, Tag.PRON) and following.text.lower() not in ("not", "n't"):
            return following.tag in (Tag.VERB, Tag.AUX)
    return False
