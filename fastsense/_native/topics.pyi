from fastsense.common.arrays import Floats, Ids, Offsets

def top_topics(
    isa: int,
    word_topics: Floats,
    priors: Floats,
    word_of_form: Ids,
    ids: Ids,
    starts: Offsets,
    top: int,
    refinements: int,
    most_tokens: int,
) -> tuple[Ids, Floats]: ...
