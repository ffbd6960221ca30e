"""Ctrl-C and SIGTERM, as exceptions that can be made to wait until a state is whole."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

USUAL_HANDLERS = {signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}


class Interruptions:
    def __init__(self) -> None:
        self._held = False
        self._waiting: BaseException | None = None

    @contextmanager
    def handled(self) -> Iterator[None]:
        """A signal that the program handles itself is left to it."""
        with ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():
                for number, usual in USUAL_HANDLERS.items():
                    if signal.getsignal(number) == usual:
                        stack.callback(signal.signal, number, signal.signal(number, self._receive))
            yield

    def hold(self) -> None:
        self._held = True

    def release(self) -> None:
        """Raises for a signal that came since `hold`."""
        self._held = False
        waiting, self._waiting = self._waiting, None
        if waiting:
            raise waiting

    def _receive(self, number: int, frame: object) -> None:
        self._waiting = KeyboardInterrupt() if number == signal.SIGINT else SystemExit(128 + number)
        if not self._held:
            self.release()
