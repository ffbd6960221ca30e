"""A tagger whose blocks are tagged and rendered by Dask's workers. Every output format can use it."""

import io
import pickle
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from itertools import islice
from typing import Any, Self

from fastsense.integrations.dask import Cluster, Pickler, cluster_map
from fastsense.tagging.tagger import Rendered, Tagged, Tagger
from fastsense.text.blocks import Block

Parcel = tuple[bytes, list[bytes]]  # a pickle, and the long byte strings that it leaves out

LONG_BYTES = 1 << 16
TASK_BLOCKS = 2  # halves what Dask spends on tasks; with more, the results outgrow malloc's heaps


@dataclass(frozen=True, kw_only=True)
class ClusterTagger(Tagger):
    cluster: Cluster
    make: Callable[[], Tagger]  # the same tagger, on any machine

    @classmethod
    def of(cls, cluster: Cluster, make: Callable[[], Tagger]) -> Self:
        local = make()
        return cls(
            **{field.name: getattr(local, field.name) for field in fields(local)}, cluster=cluster, make=make
        )

    def map(
        self, render: Callable[[Tagged], Rendered], blocks: Iterable[Block], threads: int | None
    ) -> Iterator[Rendered]:
        """The workers' own settings decide their threads."""
        blocks = iter(blocks)
        groups = iter(lambda: list(islice(blocks, TASK_BLOCKS)), [])
        tasks = (_pack((render, group), self) for group in groups)
        for parcels in cluster_map(self.cluster, _tag, tasks, self.make):
            yield from (_unpack(parcel, self) for parcel in parcels)


def _tag(tagger: Tagger, task: Parcel) -> list[Parcel]:
    render, blocks = _unpack(task, tagger)
    return [_pack(rendered, tagger) for rendered in tagger.map(render, blocks, 1)]


def _on_both_sides(tagger: Tagger) -> dict[str, object]:
    """These travel as their names."""
    return {"tagger": tagger, "inventory": tagger.inventory, "full": tagger.full_inventory}


def _pack(value: object, tagger: Tagger) -> Parcel:
    names = {id(part): name for name, part in _on_both_sides(tagger).items()}
    long: list[bytes] = []

    def persistent_id(part: object) -> str | int | None:
        if type(part) is bytes and len(part) >= LONG_BYTES:  # spares the output two copies
            long.append(part)
            return len(long) - 1
        return names.get(id(part))

    stream = io.BytesIO()
    pickler = Pickler(stream)
    pickler.persistent_id = persistent_id
    pickler.dump(value)
    return stream.getvalue(), long


def _unpack(parcel: Parcel, tagger: Tagger) -> Any:
    data, long = parcel

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: Any) -> object:
            return long[name] if isinstance(name, int) else _on_both_sides(tagger)[name]

    return Unpickler(io.BytesIO(data)).load()
