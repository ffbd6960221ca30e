"""Reads a lexicon that the `wn` package has installed."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from fastsense.errors import InputError, SettingsError
from fastsense.inventory.builder import (
    ExceptionRecord,
    SenseRecord,
    SynsetRecord,
    build_inventory,
    has_inner_capital,
)
from fastsense.inventory.inventory import POS_OF_LETTER, Inventory, Relation

if TYPE_CHECKING:
    import wn

# The Global WordNet Association's names. Any other relation only says that two meanings are related.
RELATIONS = {kind.name.lower(): kind for kind in Relation} | {
    "holo_member": Relation.MEMBER_HOLONYM,
    "holo_substance": Relation.SUBSTANCE_HOLONYM,
    "holo_part": Relation.PART_HOLONYM,
    "mero_member": Relation.MEMBER_MERONYM,
    "mero_substance": Relation.SUBSTANCE_MERONYM,
    "mero_part": Relation.PART_MERONYM,
    "domain_topic": Relation.TOPIC_DOMAIN,
    "has_domain_topic": Relation.IN_TOPIC_DOMAIN,
    "domain_region": Relation.REGION_DOMAIN,
    "has_domain_region": Relation.IN_REGION_DOMAIN,
    "exemplifies": Relation.USAGE_DOMAIN,
    "is_exemplified_by": Relation.IN_USAGE_DOMAIN,
    "entails": Relation.ENTAILMENT,
    "causes": Relation.CAUSE,
    "similar": Relation.SIMILAR_TO,
    "derivation": Relation.DERIVATIONALLY_RELATED_FORM,
}


def read_lexicon(specifier: str) -> Inventory:
    """Nouns, verbs, adjectives and adverbs. In another language than English they are found literally."""
    wordnet = _open(specifier)
    (lexicon,) = wordnet.lexicons()
    literal = lexicon.language.lower().split("-")[0] not in ("en", "eng")
    key_of = _key_getter(lexicon.specifier())
    senses, forms = [], []
    for word in wordnet.words():
        lemma = word.lemma()
        if word.pos not in POS_OF_LETTER or not lemma.strip():
            continue
        pos, cased = POS_OF_LETTER[word.pos], literal and has_inner_capital(lemma)
        own = [
            SenseRecord(
                [lemma], pos, key_of(sense) or sense.id, sense.synset().id, sum(sense.counts()), cased
            )
            for sense in word.senses()
        ]
        senses += own
        for form in word.forms()[1:] if own else ():
            forms.append(
                ExceptionRecord(form if literal else "_".join(form.lower().split()), pos, own[0].entry[0])
            )
    if not senses:
        raise InputError(f"The lexicon {specifier} has no nouns, verbs, adjectives or adverbs.")
    return build_inventory(list(_synsets(wordnet)), senses, forms, literal)


def _open(specifier: str) -> "wn.Wordnet":
    try:
        import wn
    except ImportError:
        raise SettingsError("A wn: inventory needs wn. In the clone, run: pip install '.[wn]'") from None
    try:
        found = wn.lexicons(lexicon=specifier) if specifier.strip() else []
        if len(found) == 1:
            # A lexicon without relations of its own borrows those of the installed ones that it requires.
            return wn.Wordnet(found[0].specifier())
        names = ", ".join(lexicon.specifier() for lexicon in found or wn.lexicons())
    except wn.Error as error:
        raise InputError(f"wn cannot open {specifier!r}: {error}") from error
    if found:
        raise InputError(f"{specifier!r} names several lexicons. Choose one of: {names}.")
    raise InputError(
        f"wn has no lexicon {specifier!r} (installed: {names or 'none'}). "
        "Install it with `python -m wn download` or wn.add."
    )


def _key_getter(specifier: str) -> Callable[["wn.Sense"], str | None]:
    """The English wordnets keep WordNet's sense keys, each in its own way."""
    import wn
    from wn.compat.sensekey import sense_key_getter

    try:
        return sense_key_getter(specifier)
    except wn.Error:
        return lambda sense: None


def _synsets(wordnet: "wn.Wordnet") -> Iterator[SynsetRecord]:
    from wn.constants import LEXICOGRAPHER_FILES

    synsets = wordnet.synsets()
    own = {synset.id for synset in synsets}
    for synset in synsets:
        related = [(name, target) for name, targets in synset.relations().items() for target in targets]
        for sense in synset.senses():
            related += [
                (name, each.synset()) for name, others in sense.relations().items() for each in others
            ]
        yield SynsetRecord(
            synset.id,
            "; ".join([*synset.definitions(), *synset.examples()]),
            LEXICOGRAPHER_FILES.get(synset.lexfile() or "", 0),
            [
                (RELATIONS.get(name, Relation.ALSO_SEE), target.id)
                for name, target in related
                if target.id in own
            ],
            synset.definition() or "",
        )
