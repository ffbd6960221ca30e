from fastsense.common.arrays import Floats

def update(isa: int, inputs: Floats, outputs: Floats, weights: Floats, alpha: float) -> float:
    """One step in place. `weights` is (outputs, inputs). Returns the loss before it."""

def multiply_add(isa: int, rounds: int) -> float:
    """Multiplies and adds at a core's peak rate, and returns how many times."""
