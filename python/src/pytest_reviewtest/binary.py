"""Calls the reviewtest program, which makes every decision."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Json = dict[str, Any]

# The exit code that goes with each verdict. A dry run has none.
_EXIT_CODES = {None: 0, "pass": 0, "fail": 1, "inconclusive": 3}
# How long an interrupted run gets to end its reviewers and close its log.
_GRACE_SECONDS = 10


class ReviewtestError(Exception):
    """The program gave no result. The message is for the user."""


def find() -> str:
    """Return the program that came with this package, or else the one on PATH."""
    try:
        files = metadata.files("reviewtest") or []
    except metadata.PackageNotFoundError:
        files = []
    own = [str(f.locate()) for f in files if f.name in ("reviewtest", "reviewtest.exe")]
    for candidate in [*own, "reviewtest"]:
        if found := shutil.which(candidate):
            return found
    raise ReviewtestError("the reviewtest program is missing; reinstall this package")


@dataclass(frozen=True)
class Runner:
    """Runs one suite."""

    folder: Path
    cwd: Path
    flags: Sequence[str]
    import_paths: Sequence[Path]

    def plan(self) -> Json:
        """Return the JSON of a dry run, which makes no call."""
        return self._call(["--dry-run"])

    def run(self, fixtures: Sequence[str] | None) -> Json:
        """Run the named fixtures, or all, and return the JSON report.

        Each of its fixtures gains an "explanation", which says why it did not pass.
        """
        with tempfile.TemporaryDirectory(prefix="reviewtest-") as scratch:
            junit = Path(scratch, "junit.xml")
            if fixtures is None:
                report = self._call([f"--junit={junit}"])
            else:  # on stdin, since a command line has a limit
                report = self._call([f"--junit={junit}", "-"], "\n".join(fixtures))
            # The fixtures' cases come first, in the report's order.
            try:
                cases = ElementTree.parse(junit).iter("testcase")
            except (OSError, ElementTree.ParseError) as error:
                raise ReviewtestError(
                    f"cannot read the run's result: {error}"
                ) from None
            for fixture, case in zip(report["fixtures"], cases):
                fixture["explanation"] = "".join(case.itertext()).strip()
        return report

    def _call(self, flags: Sequence[str], stdin: str = "") -> Json:
        try:
            process = subprocess.Popen(
                [
                    find(),
                    "run",
                    "-C",
                    str(self.folder),
                    *self.flags,
                    "--json=-",
                    *flags,
                ],
                cwd=self.cwd,
                env=self._environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
            )
        except OSError as error:
            raise ReviewtestError(f"cannot start reviewtest: {error}") from None
        with process:
            try:
                stdout, stderr = process.communicate(stdin)
            except BaseException:
                _stop(process)
                raise
        with suppress(ValueError):
            result: Json = json.loads(stdout)
            # They differ if a file that was asked for could not be written.
            if process.returncode == _EXIT_CODES.get(result.get("verdict")):
                return result
        raise ReviewtestError(
            stderr.strip() or f"reviewtest ended with code {process.returncode}"
        )

    def _environment(self) -> dict[str, str]:
        """Let a python reviewer import what a test could."""
        env = {"REVIEWTEST_PYTHON": sys.executable, **os.environ}
        if self.import_paths:
            paths = [*map(str, self.import_paths), env.get("PYTHONPATH", "")]
            env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        return env


def _stop(process: subprocess.Popen[str]) -> None:
    process.terminate()
    try:
        process.communicate(timeout=_GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
