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
    <system-out>This is a log of baseline, so it has no verdict.&#xA;70 calls made, 0 answers replayed, 0 errors; 70,000 tokens in, 7,000 out, $0.20; latency 0ms median, 0ms p95</system-out>
  </testsuite>
</testsuites>
