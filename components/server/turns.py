"""Threads take turns to compute. NumPy hands the interpreter over so often that sharing it is far slower."""

import threading
from collections import deque


class Turns:
    """A lock that is given out in order of arrival, so that a thread which lets go cannot take it straight back."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._line: deque[threading.Lock] = deque()  # the first has the turn

    def __enter__(self) -> None:
        gate = threading.Lock()
        with self._guard:
            if self._line:
                gate.acquire()
            self._line.append(gate)
        gate.acquire()

    def __exit__(self, *error: object) -> None:
        with self._guard:
            self._line.popleft()
            if self._line:
                self._line[0].release()

    def let_others_in(self) -> None:
        if len(self._line) > 1:
            self.__exit__()
            self.__enter__()
