"""Work on a Dask cluster. Nothing is assumed of its machines but the same fastsense: no file is shared."""

import io
import logging
import pickle
import secrets
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from typing import Any, TypeAlias, TypeVar

from fastsense.errors import ClusterError
from fastsense.integrations.dask_memory import return_freed_memory, reuse_freed_memory
from fastsense.saving import is_bundled, load
from fastsense.version import VERSION

try:
    import dask.config
    from cloudpickle import Pickler, dumps
    from distributed import Client, Future, KilledWorker, SchedulerPlugin, WorkerPlugin, get_worker, wait
    from distributed.client import ClosedClientError
    from distributed.comm.core import CommClosedError
except ImportError as error:
    raise ClusterError("A cluster needs Dask. In the clone, run: pip install '.[dask]'") from error

__all__ = ["Cluster", "Pickler", "check_cluster", "cluster_map"]

Cluster: TypeAlias = Client | str  # a client, or a scheduler's address
Item = TypeVar("Item")
Result = TypeVar("Result")

ITEMS_A_THREAD = 3  # one at work, one arriving and one leaving
MAX_SHARED_BYTES = 2**31 - 2**20  # Dask sends a plugin as one msgpack value
# Dask advises scattering large arguments, but what is scattered dies with its worker.
LARGE_TASKS_ARE_MEANT = {"distributed.admin.large-graph-warning-threshold": "1 TB"}

_building = threading.Lock()


def cluster_map(
    cluster: Cluster,
    work: Callable[[Any, Item], Result],
    items: Iterable[Item],
    prepare: Callable[[], object] = lambda: None,
    in_order: bool = True,
) -> Iterator[Result]:
    """`work(prepare(), item)` for each item: lazy, and a bounded way ahead of the consumer.

    `prepare` travels once, and runs once on each worker. The scheduler keeps each item until its result
    is here, so the work of a worker that dies is done again by another.
    """
    pending: list[Future[Result]] = []

    def take() -> Result:
        with client.as_current():
            future = pending[0] if in_order else wait(pending, return_when="FIRST_COMPLETED").done.pop()
        pending.remove(future)
        return future.result()

    with _connect(cluster) as client, _reported(), _delivered(client, prepare) as name, ExitStack() as stack:
        stack.callback(pending.clear)  # which cancels them, before they can miss the delivery
        room = until_recount = 0
        for item in items:
            if not until_recount:  # workers come and go
                room = until_recount = ITEMS_A_THREAD * max(1, sum(client.nthreads().values()))
            until_recount -= 1
            with dask.config.set(LARGE_TASKS_ARE_MEANT):
                pending.append(client.submit(_work_on, name, dumps((work, item)), pure=False))
            while len(pending) >= room:
                yield take()
        while pending:
            yield take()


def check_cluster(cluster: Cluster) -> None:
    """Raises now what would otherwise stop a run that needs the cluster only after hours."""
    list(cluster_map(cluster, lambda shared, item: item, []))


def _connect(cluster: Cluster) -> Any:
    if isinstance(cluster, Client):
        return nullcontext(cluster)
    if not isinstance(cluster, str) or not cluster.strip():
        raise ClusterError(f"A cluster is a Dask Client or an address, as tcp://HOST:8786, not {cluster!r}.")
    try:
        return Client(cluster, set_as_default=False, direct_to_workers=True)
    except (OSError, ValueError) as error:
        raise ClusterError(
            f"Cannot reach a Dask scheduler at {cluster} ({error}). Give the address that it printed."
        ) from error


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except KilledWorker as error:
        raise ClusterError(
            "One piece of work ended several Dask workers in turn. See their logs; they may need more memory."
        ) from error
    except (CancelledError, CommClosedError, ClosedClientError) as error:
        raise ClusterError("The Dask scheduler went away or cancelled the work. Run it again.") from error


class Delivery(WorkerPlugin):
    """Dask gives a plugin to every worker, also to those that join or restart later."""

    def __init__(self, prepare: bytes) -> None:
        self.version, self.prepare = VERSION, prepare
        self.prepared: Any = None

    def setup(self, worker: Any) -> None:
        reuse_freed_memory()

    def teardown(self, worker: Any) -> None:
        if not any(isinstance(other, Delivery) and other is not self for other in worker.plugins.values()):
            return_freed_memory()

    def shared(self) -> Any:
        if self.version != VERSION:
            raise ClusterError(f"A Dask worker has fastsense {VERSION}. Install {self.version}, as here.")
        with _building:
            if self.prepare:
                self.prepared, self.prepare = pickle.loads(self.prepare)(), b""
        return self.prepared


class Collection(SchedulerPlugin):
    """Takes a delivery back if its client goes away without doing so, as a killed one does."""

    def __init__(self, name: str, client: str) -> None:
        self.name, self.client = name, client

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self.client:
            scheduler.remove_plugin(self.name)
            if self.name in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)


def _payload(prepare: Callable[[], Any]) -> bytes:
    """A pickle that only names the bundled model, which every worker has."""

    class Sparing(Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> Any:
            return (load, ()) if is_bundled(value) else super().reducer_override(value)

    stream = io.BytesIO()
    Sparing(stream).dump(prepare)
    return stream.getvalue()


@contextmanager
def _delivered(client: Client, prepare: Callable[[], Any]) -> Iterator[str]:
    name, payload = f"fastsense-{secrets.token_hex(8)}", _payload(prepare)
    if len(payload) > MAX_SHARED_BYTES:
        raise ClusterError("Dask cannot send a model of over 2 GB. Use threads, or train a smaller model.")
    if not client.nthreads():
        logging.getLogger("fastsense").warning("The cluster has no workers. Waiting for `dask worker`.")
    try:
        client.register_plugin(Collection(name, client.id), name)
        client.register_plugin(Delivery(payload), name)
    except ImportError as error:
        raise ClusterError(f"Install fastsense on the Dask scheduler and every worker ({error}).") from error
    del payload
    try:
        yield name
    finally:
        if client.status == "running":
            with suppress(OSError):  # the scheduler may be gone before the client knows
                client.unregister_worker_plugin(name)
                client.unregister_scheduler_plugin(name)


def _work_on(name: str, task: bytes) -> Any:
    work, item = pickle.loads(task)
    delivery: Any = get_worker().plugins[name]
    return work(delivery.shared(), item)
