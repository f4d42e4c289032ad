"""The hooks. In a project with no reviewtest.yaml they do nothing."""

from __future__ import annotations

import os
import shlex
import uuid
from pathlib import Path
from typing import Any

import pytest

from .binary import Runner
from .nodes import Suite, printable
from .shared import Results

_CONFIG = "reviewtest.yaml"
# The plugin reads its results through these.
_RESERVED = ("--json", "--junit", "--dry-run", "--dir", "-C")
_RESULTS = pytest.StashKey[Results]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("reviewtest").addoption(
        "--reviewtest-args",
        action="append",
        default=[],
        metavar="FLAGS",
        help="more flags for reviewtest run, as in --reviewtest-args='--fresh --max-cost 2'",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "reviewtest: a test of a reviewtest suite")
    _flags(config)
    session = getattr(config, "workerinput", {}).get("reviewtest_session")
    config.stash[_RESULTS] = Results(session or uuid.uuid4().hex)


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    """Tell an xdist worker whose results to share."""
    node.workerinput["reviewtest_session"] = node.config.stash[_RESULTS].session


def pytest_unconfigure(config: pytest.Config) -> None:
    if _RESULTS in config.stash and not hasattr(config, "workerinput"):
        config.stash[_RESULTS].remove()


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Suite | None:
    if file_path.name != _CONFIG:
        return None
    config = parent.config
    folder, cwd = file_path.parent, config.invocation_params.dir
    runner = Runner(
        # Messages repeat it, so it is kept short.
        folder=folder.relative_to(cwd) if folder.is_relative_to(cwd) else folder,
        cwd=cwd,
        flags=_flags(config),
        import_paths=config.getini("pythonpath"),
    )
    return Suite.from_parent(
        parent, path=file_path, runner=runner, results=config.stash[_RESULTS]
    )


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    """Leave out a fixture's base folder: its tests are the reviewed code's."""
    if (
        collection_path.name != "base"
        or not collection_path.with_name("expected.yaml").exists()
    ):
        return None
    folders = (
        folder for folder in collection_path.parents if folder.name == "fixtures"
    )
    return any(folder.with_name(_CONFIG).exists() for folder in folders) or None


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    for result in config.stash[_RESULTS].all():
        if not (report := result.get("report")):
            continue
        terminalreporter.section(result["suite"])
        for line in [
            "calls: {made} made, {cached} replayed, {errors} errored".format(
                **report["calls"]
            ),
            *(f"note: {note}" for note in report.get("notes", [])),
            *(f"{report['verdict']}: {headline}" for headline in report["headlines"]),
            *(f"{step['why']}: {step['command']}" for step in report.get("next", [])),
        ]:
            terminalreporter.line(printable(line))


def _flags(config: pytest.Config) -> list[str]:
    text = " ".join(config.getoption("reviewtest_args"))
    try:
        # On Windows a backslash is part of a path.
        flags = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    except ValueError as error:
        raise pytest.UsageError(f"--reviewtest-args: {error}") from None
    for flag in flags:
        if flag.partition("=")[0] in _RESERVED:
            raise pytest.UsageError(
                f"--reviewtest-args: the plugin sets {flag} itself; "
                "use --junitxml, or reviewtest report afterwards"
            )
    return flags
