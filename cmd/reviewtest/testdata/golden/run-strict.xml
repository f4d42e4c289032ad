<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="reviewtest" tests="7" failures="1" errors="0">
  <testsuite name="reviewtest" tests="7" failures="1" errors="0" timestamp="TIME">
    <testcase name="clean" classname="reviewtest.fixtures"></testcase>
    <testcase name="hard" classname="reviewtest.fixtures"></testcase>
    <testcase name="leak" classname="reviewtest.fixtures"></testcase>
    <testcase name="race" classname="reviewtest.fixtures">
      <failure message="missed must_flag entry 1 in 1 of 3 trials; expected: concurrency, at least high, mentioning one of &#34;race&#34;; closest: app.py:1 [low, concurrency] &#34;A race on the counter.&#34;; why: right category and message, but severity low; expected at least high">missed must_flag entry 1 in 1 of 3 trials&#xA;  expected: concurrency, at least high, mentioning one of &#34;race&#34;&#xA;  closest: app.py:1 [low, concurrency] &#34;A race on the counter.&#34;&#xA;  why: right category and message, but severity low; expected at least high</failure>
    </testcase>
    <testcase name="sql-login" classname="reviewtest.fixtures"></testcase>
    <testcase name="sql-report" classname="reviewtest.fixtures"></testcase>
    <testcase name="sql-search" classname="reviewtest.fixtures"></testcase>
    <system-out>1 of 7 fixtures failed: race&#xA;21 calls made, 0 answers replayed, 0 errors; 21,000 tokens in, 2,100 out, $0.0588; latency 0ms median, 0ms p95</system-out>
  </testsuite>
</testsuites>
