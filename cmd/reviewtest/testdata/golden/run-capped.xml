<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="reviewtest" tests="8" failures="0" errors="1">
  <testsuite name="reviewtest" tests="8" failures="0" errors="1" timestamp="TIME">
    <testcase name="clean" classname="reviewtest.fixtures"></testcase>
    <testcase name="hard" classname="reviewtest.fixtures"></testcase>
    <testcase name="leak" classname="reviewtest.fixtures"></testcase>
    <testcase name="race" classname="reviewtest.fixtures"></testcase>
    <testcase name="sql-login" classname="reviewtest.fixtures"></testcase>
    <testcase name="sql-report" classname="reviewtest.fixtures"></testcase>
    <testcase name="sql-search" classname="reviewtest.fixtures"></testcase>
    <testcase name="conclusive" classname="reviewtest.suite">
      <error message="stopped: the budget is spent: --max-calls is 9; trials are missing for 4 fixtures; too few trials to prove or dismiss a drop in security">stopped: the budget is spent: --max-calls is 9&#xA;trials are missing for 4 fixtures&#xA;too few trials to prove or dismiss a drop in security</error>
    </testcase>
    <system-out>stopped: the budget is spent: --max-calls is 9&#xA;trials are missing for 4 fixtures&#xA;too few trials to prove or dismiss a drop in security&#xA;9 calls made, 0 answers replayed, 0 errors; 9,000 tokens in, 900 out, $0.0252; latency 0ms median, 0ms p95</system-out>
  </testsuite>
</testsuites>
