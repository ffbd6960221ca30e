from fastsense.common.arrays import Floats, Ids, Offsets
from fastsense.embedding.senses import WordSpace

def sum_surroundings(
    isa: int,
    words: Floats,
    space: WordSpace,
    by_distance: Floats,
    form_ids: Ids,
    row_of_form: Ids,
    places: Offsets,
) -> Floats: ...
