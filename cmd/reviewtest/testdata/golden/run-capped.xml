<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="reviewtest" tests="7" failures="0" errors="4">
  <testsuite name="reviewtest" tests="7" failures="0" errors="4" timestamp="TIME">
    <testcase name="clean" classname="reviewtest.fixtures"></testcase>
    <testcase name="hard" classname="reviewtest.fixtures"></testcase>
    <testcase name="leak" classname="reviewtest.fixtures"></testcase>
    <testcase name="race" classname="reviewtest.fixtures">
      <error message="undecided: it has too few trials to pass or fail">undecided: it has too few trials to pass or fail</error>
    </testcase>
    <testcase name="sql-login" classname="reviewtest.fixtures">
      <error message="undecided: it has too few trials to pass or fail">undecided: it has too few trials to pass or fail</error>
    </testcase>
    <testcase name="sql-report" classname="reviewtest.fixtures">
      <error message="undecided: it has too few trials to pass or fail">undecided: it has too few trials to pass or fail</error>
    </testcase>
    <testcase name="sql-search" classname="reviewtest.fixtures">
      <error message="undecided: it has too few trials to pass or fail">undecided: it has too few trials to pass or fail</error>
    </testcase>
    <system-out>stopped: the budget is spent: --max-calls is 9&#xA;trials are missing for 4 fixtures&#xA;too few trials to prove or dismiss a drop in security&#xA;9 calls made, 0 answers replayed, 0 errors; 9,000 tokens in, 900 out, $0.0252; latency 0ms median, 0ms p95</system-out>
  </testsuite>
</testsuites>
