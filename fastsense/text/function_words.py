"""English function words, in lower case and as the tokeniser cuts them."""

_DETERMINERS_AND_PRONOUNS = """
    a an the this that these those some any each every either neither no another such
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves oneself thou thee thy
    who whom whose which what whoever whichever whatever
    something anything everything anyone anybody everyone everybody
"""
_PREPOSITIONS_AND_CONJUNCTIONS = """
    of to in for on with at by from as into onto upon about than via per among amongst between during
    without within against toward towards unto despite until till
    and or but nor if because although though unless whether whereas lest when where how why
"""
_AUXILIARIES = """
    be am is are was were been being have has had having do does did
    would shall should could ought must may 's 're 've 'd 'll 'm n't not
"""

FUNCTION_WORDS = frozenset(
    f"{_DETERMINERS_AND_PRONOUNS} {_PREPOSITIONS_AND_CONJUNCTIONS} {_AUXILIARIES} can will there so".split()
)
