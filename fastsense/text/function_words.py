"""Function words, in lower case and as the tokeniser cuts them."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These get no sense, whatever WordNet has ("us", "it", "in").
SENSELESS = _words("""
    a an the this that these those some any each every either neither no another
    i me my myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves oneself thou thee thy
    who whom whose which what whoever whichever whatever none nothing nobody
    something someone somebody anything anyone anybody everything everyone everybody
    of to in for on with at by from as into onto upon than via per among amongst between during
    without within against toward towards unto despite until
    and or but nor if because although though unless whether whereas lest when where how why
    would shall should could ought ca wo sha 'll
""")

# The rest of these can be main verbs, adverbs or adjectives, but not nouns or regular inflections.
NEVER_NOUNS = SENSELESS | _words("""
    be am is are was were been 's 're 'm have has had having 've 'd do does did not n't so such there about
""")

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
        zum zur im auf für aus bei nach auch sich wird wurde haben sehr aber oder wie dass war mein meine
    """),
    _words("el los las una y en con por para del al se su lo como pero muy más está"),  # Spanish
    _words("di che è sono gli della nel alla ha questo molto"),  # Italian
    _words("os um uma não com em da dos na é são"),  # Portuguese
    _words("het een van niet ik zijn dat op voor ook"),  # Dutch
    _words("och og att är på det som jag jeg inte ikke"),  # Scandinavian
)
