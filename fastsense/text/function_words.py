"""Function words, in lower case and as the tokeniser cuts them."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PRONOUNS_AND_DETERMINERS = _words("""
    a an the this that these those some any each every either neither no another such there
    i me my myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves oneself thou thee thy
    who whom whose which what whoever whichever whatever
    something anything everything anyone anybody everyone everybody
""")
_PREPOSITIONS_AND_CONJUNCTIONS = _words("""
    of to in for on with at by from as into onto upon about than via per among amongst between during
    without within against toward towards unto despite until
    and or but nor so if because although though unless whether whereas lest when where how why
""")
_AUXILIARIES = _words("""
    be am is are was were been have has had having do does did
    would shall should could ought ca wo sha 's 're 've 'd 'll 'm n't not
""")

# These are never nouns, whatever WordNet has ("us", "it", "in"), and never regular inflections.
NEVER_NOUNS = _PRONOUNS_AND_DETERMINERS | _PREPOSITIONS_AND_CONJUNCTIONS | _AUXILIARIES

FUNCTION_WORDS = NEVER_NOUNS | _words("being can may must will")

# English function words that say little about the language, because its neighbours have them too.
SHARED_WITH_OTHER_LANGUAGES = _words(
    "a am an as at be by ca do for had has he her i in is me no of on or so to was we wo"
)

# The commonest words of other languages in the Latin alphabet, but for those common in English text.
FOREIGN_FUNCTION_WORDS = frozenset().union(
    _words("""
        le la les un une des du de et est sont dans sur avec pour pas que qui ne je tu il elle nous vous ils
        au aux ce cette ces mon ma mes sa ses mais ou où à très été être était c'est j'ai n'est
    """),
    _words("""
        der die das den dem ein eine einen einem einer und ist sind nicht ich er sie es wir ihr mit von zu
        zum zur im auf für aus bei nach auch sich wird wurde haben sehr aber oder wie dass mein meine
    """),
    _words("el los las una y en con por para del al se su lo como pero muy más está"),  # Spanish
    _words("di che è sono gli della nel alla ha questo molto"),  # Italian
    _words("os um uma não com em da dos na é são"),  # Portuguese
    _words("het een van niet ik zijn dat op voor ook"),  # Dutch
    _words("och og att är på det som jag jeg inte ikke"),  # Scandinavian
)
