"""The shared scorer, `--method best`: one small model for all words. docs/scorer.md explains it."""

from fastsense.wsd.scorer.scorer import Scorer

__all__ = ["Scorer"]
