"""A suite as pytest sees it: a file with a test for each part of the report."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from .binary import Json, ReviewtestError, Runner
from .shared import Results


def printable(text: str) -> str:
    """Return one line with no escape code, for text that a reviewer may have had a say in."""
    return "".join(c if c.isprintable() else " " for c in text)


class Suite(pytest.File):
    """A reviewtest.yaml. The first test that needs a result starts the run."""

    def __init__(self, *, runner: Runner, results: Results, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._runner = runner
        self._results = results
        self._names: list[str] = []
        self.add_marker("reviewtest")

    def collect(self) -> Iterator[Test]:
        try:
            plan = self._runner.plan()
        except ReviewtestError as error:
            raise self.CollectError(str(error)) from None
        self._names = plan["fixture_names"]
        for name in self._names:
            yield FixtureTest.from_parent(self, name=name, fixtures=[name])
        for group in plan["gated_groups"]:
            name = f"{group['scope']}:{group['name']}"
            yield GroupTest.from_parent(self, name=name, fixtures=group["fixtures"])
        yield OverallTest.from_parent(self, name="suite:overall", fixtures=self._names)

    @cached_property
    def selected(self) -> list[Test]:
        """The suite's tests that this session runs. Every xdist worker has the same."""
        return [
            t for t in self.session.items if isinstance(t, Test) and t.path == self.path
        ]

    @cached_property
    def chosen(self) -> set[str]:
        """The fixtures to pay for: those selected, or with none, those of the groups."""
        tests = [
            t for t in self.selected if isinstance(t, FixtureTest)
        ] or self.selected
        return {name for test in tests for name in test.fixtures}

    @cached_property
    def result(self) -> Json:
        # Only a run with no filter counts as one of the whole suite, in the trends.
        names = None if self.chosen.issuperset(self._names) else sorted(self.chosen)
        return self._results.once(
            str(self._runner.folder / self.path.name), lambda: self._runner.run(names)
        )

    @property
    def report(self) -> Json:
        report: Json = self.result["report"]
        return report

    @cached_property
    def fixtures(self) -> dict[str, Json]:
        return {fixture["name"]: fixture for fixture in self.report["fixtures"]}

    @cached_property
    def told(self) -> bool:
        """Whether a selected test is red by itself. If none is, all bear the verdict."""
        return any(t.error() or t.failure() for t in self.selected if t.measured())

    def verdict(self, verdict: str) -> str:
        """Return the reasons if the run ended with that verdict, or else ""."""
        if self.report["verdict"] != verdict:
            return ""
        return "\n".join(
            printable(f"{verdict}: {line}") for line in self.report["headlines"]
        )


class Test(pytest.Item):
    """A view of the report. What was not measured is an error, and not a failure."""

    def __init__(self, *, fixtures: list[str], **kwargs: Any) -> None:
        # Given as text, an id with "[" or "::" in its name is split as --lf splits it.
        nodeid = f"{kwargs['parent'].nodeid}::{kwargs['name']}"
        super().__init__(nodeid=nodeid, **kwargs)
        assert isinstance(self.parent, Suite)
        self.suite = self.parent
        self.fixtures = fixtures

    def measured(self) -> bool:
        """Return whether the run includes any of its fixtures."""
        return not self.suite.chosen.isdisjoint(self.fixtures)

    def error(self) -> str:
        """Return why there is no result, or ""."""
        return ""

    def failure(self) -> str:
        """Return why the reviewer failed, or ""."""
        return ""

    def setup(self) -> None:
        if self.config.getoption("setuponly", False):
            return
        if not self.measured():
            pytest.skip("none of its fixtures is selected")
        error = self.suite.result.get("error") or self.error()
        if not error and not self.suite.told:
            error = self.suite.verdict("inconclusive")
        if error:
            pytest.fail(error, pytrace=False)

    def runtest(self) -> None:
        failure = self.failure() if self.suite.told else self.suite.verdict("fail")
        if failure:
            pytest.fail(failure, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class FixtureTest(Test):
    """One fixture. With a known miss it is an expected failure."""

    def _explain(self, status: str) -> str:
        fixture = self.suite.fixtures[self.name]
        return (fixture["explanation"] or status) if fixture["status"] == status else ""

    def error(self) -> str:
        if self.name not in self.suite.fixtures:
            return "the run left this fixture out"
        return self._explain("error")

    def failure(self) -> str:
        return self._explain("fail")

    def runtest(self) -> None:
        super().runtest()
        fixture = self.suite.fixtures[self.name]
        known = [entry for entry in fixture["must_flag"] if entry.get("known_miss")]
        missed = [entry["id"] for entry in known if entry["caught"] < fixture["trials"]]
        if missed:
            pytest.xfail(printable(f"known miss: must_flag entry {', '.join(missed)}"))
        if known:
            reason = "a known miss is now caught; remove known_miss to keep it so"
            self.add_marker(pytest.mark.xfail(reason=reason, strict=False))


class GroupTest(Test):
    """A category or tag that has a baseline or a floor."""

    def error(self) -> str:
        # An inconclusive run has cleared no group.
        return self.suite.verdict("inconclusive")

    def failure(self) -> str:
        report = self.suite.report
        causes = report["regressions"] + report.get("floors", [])
        own = [
            cause
            for cause in causes
            if f"{cause['scope']}:{cause['name']}" == self.name
        ]
        return "\n".join(printable(cause["summary"]) for cause in own)


class OverallTest(Test):
    """Whatever concerns the suite as a whole."""

    def error(self) -> str:
        return self.suite.verdict("inconclusive")

    def failure(self) -> str:
        own = [
            shift
            for shift in self.suite.report["regressions"]
            if shift["scope"] == "suite"
        ]
        return "\n".join(printable(shift["summary"]) for shift in own)
