import threading
from concurrent.futures import ThreadPoolExecutor

from fastsense.common.caching import cached_property


def test_threads_that_compute_at_once_get_the_same_value():
    both_inside = threading.Barrier(2, timeout=10)

    class Holder:
        @cached_property
        def value(self):
            both_inside.wait()
            return object()

    holder = Holder()
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: holder.value, range(2))
    assert first is second is holder.value
