"""Lets one run serve all of a session's tests, in whichever xdist worker they are."""

from __future__ import annotations

import hashlib
import json
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .binary import Json, ReviewtestError


class Results:
    """The results of a session, in a folder that is made only when a suite runs."""

    def __init__(self, session: str) -> None:
        self.session = session

    @property
    def _folder(self) -> Path:
        return Path(tempfile.gettempdir(), f"pytest-reviewtest-{self.session}")

    def once(self, suite: str, run: Callable[[], Json]) -> Json:
        """Return {"suite", "report"} or {"suite", "error"}. Only the first caller runs."""
        self._folder.mkdir(mode=0o700, exist_ok=True)
        path = self._folder / f"{hashlib.sha256(suite.encode()).hexdigest()[:16]}.json"

        def store(**result: object) -> None:
            draft = path.with_suffix(".draft")
            draft.write_text(json.dumps({"suite": suite, **result}), encoding="utf-8")
            draft.replace(path)

        with _locked(path.with_suffix(".lock")):
            if not path.exists():
                # Should this test time out or its worker die, no other pays again.
                store(error="the run was cut short in an earlier test")
                try:
                    store(report=run())
                except ReviewtestError as error:
                    store(error=str(error))
        result: Json = json.loads(path.read_bytes())
        return result

    def all(self) -> list[Json]:
        """Return what once has returned, in any process."""
        results = [
            json.loads(path.read_bytes()) for path in self._folder.glob("*.json")
        ]
        return sorted(results, key=lambda result: result["suite"])

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Hold a lock that the system releases if this process dies."""
    with path.open("ab") as file:
        while not _try_lock(file.fileno()):
            time.sleep(0.05)
        yield


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
