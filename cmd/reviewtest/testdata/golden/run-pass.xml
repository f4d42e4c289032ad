<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="reviewtest" tests="7" failures="0" errors="0">
  <testsuite name="reviewtest" tests="7" failures="0" errors="0" timestamp="TIME">
    <testcase name="clean" classname="reviewtest.fixtures"></testcase>
    <testcase name="hard" classname="reviewtest.fixtures"></testcase>
    <testcase name="leak" classname="reviewtest.fixtures"></testcase>
    <testcase name="race" classname="reviewtest.fixtures"></testcase>
    <testcase name="sql-login" classname="reviewtest.fixtures"></testcase>
    <testcase name="sql-report" classname="reviewtest.fixtures"></testcase>
    <testcase name="sql-search" classname="reviewtest.fixtures"></testcase>
    <system-out>no regression in 7 fixtures; a drop in overall recall of under 34 points could have been missed&#xA;13 calls made, 0 answers replayed, 0 errors; 13,000 tokens in, 1,300 out, $0.0364; latency 0ms median, 0ms p95</system-out>
  </testsuite>
</testsuites>
