from fastsense.common.arrays import Floats, Offsets

def offer(rows: Offsets, cosines: Floats, products: Floats, lengths: Floats, first: int) -> None:
    """See csrc/embedding/nearest.h."""
