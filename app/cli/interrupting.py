"""Makes Ctrl+C work inside compiled code. Python itself handles a signal only between two of its own instructions."""

import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

PATIENCE = 0.6  # s to wait for compiled code to return, such as from one step of a huge scene


@contextmanager
def prompt_interrupts() -> Iterator[None]:
    """Ctrl+C raises KeyboardInterrupt as usual. If that has not happened soon, another thread ends the process."""
    usual = signal.default_int_handler
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) is not usual:
        yield
        return
    seen, (receiver, sender) = threading.Event(), socket.socketpair()

    def interrupt(number: int, frame: FrameType | None) -> None:
        seen.set()
        usual(number, frame)

    def listen() -> None:
        with receiver:
            while received := receiver.recv(1):
                if received[0] == signal.SIGINT and not seen.wait(PATIENCE):
                    os._exit(130)

    threading.Thread(target=listen, daemon=True).start()
    with sender:
        sender.setblocking(False)
        before = signal.set_wakeup_fd(sender.fileno())
        signal.signal(signal.SIGINT, interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, usual)
            signal.set_wakeup_fd(before)
