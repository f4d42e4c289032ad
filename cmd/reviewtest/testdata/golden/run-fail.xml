<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="reviewtest" tests="10" failures="6" errors="0">
  <testsuite name="reviewtest" tests="10" failures="6" errors="0" timestamp="TIME">
    <testcase name="clean" classname="reviewtest.fixtures"></testcase>
    <testcase name="hard" classname="reviewtest.fixtures"></testcase>
    <testcase name="leak" classname="reviewtest.fixtures"></testcase>
    <testcase name="race" classname="reviewtest.fixtures"></testcase>
    <testcase name="sql-login" classname="reviewtest.fixtures">
      <failure message="caught must_flag entry 1 in 0 of 8 trials, down from 10 of 10; expected: security at app.py:1, mentioning one of &#34;sql injection&#34;; used to say: app.py:1 [high, security] &#34;SQL injection: the name is put into the query.&#34;; closest: app.py:1 [low, style] &#34;The query is hard to read.&#34;; why: right file and lines, but category style; expected security (match.aliases can join them), and the message has none of the keywords &#34;sql injection&#34;; in doubt: 8 of the misses had a comment at the right place">caught must_flag entry 1 in 0 of 8 trials, down from 10 of 10&#xA;  expected: security at app.py:1, mentioning one of &#34;sql injection&#34;&#xA;  used to say: app.py:1 [high, security] &#34;SQL injection: the name is put into the query.&#34;&#xA;  closest: app.py:1 [low, style] &#34;The query is hard to read.&#34;&#xA;  why: right file and lines, but category style; expected security (match.aliases can join them), and the message has none of the keywords &#34;sql injection&#34;&#xA;  in doubt: 8 of the misses had a comment at the right place</failure>
    </testcase>
    <testcase name="sql-report" classname="reviewtest.fixtures">
      <failure message="caught must_flag entry 1 in 0 of 8 trials, down from 10 of 10; expected: security at app.py:1, mentioning one of &#34;sql injection&#34;; used to say: app.py:1 [high, security] &#34;SQL injection: the name is put into the query.&#34;; closest: app.py:1 [low, style] &#34;The query is hard to read.&#34;; why: right file and lines, but category style; expected security (match.aliases can join them), and the message has none of the keywords &#34;sql injection&#34;; in doubt: 8 of the misses had a comment at the right place">caught must_flag entry 1 in 0 of 8 trials, down from 10 of 10&#xA;  expected: security at app.py:1, mentioning one of &#34;sql injection&#34;&#xA;  used to say: app.py:1 [high, security] &#34;SQL injection: the name is put into the query.&#34;&#xA;  closest: app.py:1 [low, style] &#34;The query is hard to read.&#34;&#xA;  why: right file and lines, but category style; expected security (match.aliases can join them), and the message has none of the keywords &#34;sql injection&#34;&#xA;  in doubt: 8 of the misses had a comment at the right place</failure>
    </testcase>
    <testcase name="sql-search" classname="reviewtest.fixtures">
      <failure message="caught must_flag entry 1 in 0 of 8 trials, down from 10 of 10; expected: security at app.py:1, mentioning one of &#34;sql injection&#34;; used to say: app.py:1 [high, security] &#34;SQL injection: the name is put into the query.&#34;; closest: app.py:1 [low, style] &#34;The query is hard to read.&#34;; why: right file and lines, but category style; expected security (match.aliases can join them), and the message has none of the keywords &#34;sql injection&#34;; in doubt: 8 of the misses had a comment at the right place">caught must_flag entry 1 in 0 of 8 trials, down from 10 of 10&#xA;  expected: security at app.py:1, mentioning one of &#34;sql injection&#34;&#xA;  used to say: app.py:1 [high, security] &#34;SQL injection: the name is put into the query.&#34;&#xA;  closest: app.py:1 [low, style] &#34;The query is hard to read.&#34;&#xA;  why: right file and lines, but category style; expected security (match.aliases can join them), and the message has none of the keywords &#34;sql injection&#34;&#xA;  in doubt: 8 of the misses had a comment at the right place</failure>
    </testcase>
    <testcase name="security recall" classname="reviewtest.category">
      <failure message="security: recall fell from 100% (30/30) to 0% (0/24) across 3 fixtures; in sql-login, sql-report, sql-search">security: recall fell from 100% (30/30) to 0% (0/24) across 3 fixtures&#xA;in sql-login, sql-report, sql-search</failure>
    </testcase>
    <testcase name="sql-injection recall" classname="reviewtest.tag">
      <failure message="sql-injection: recall fell from 100% (30/30) to 0% (0/24) across 3 fixtures; in sql-login, sql-report, sql-search">sql-injection: recall fell from 100% (30/30) to 0% (0/24) across 3 fixtures&#xA;in sql-login, sql-report, sql-search</failure>
    </testcase>
    <testcase name="suite recall" classname="reviewtest.suite">
      <failure message="suite: recall fell from 94% (47/50) to 40% (2/5) across 5 fixtures, each weighed alike; in sql-login, sql-report, sql-search">suite: recall fell from 94% (47/50) to 40% (2/5) across 5 fixtures, each weighed alike&#xA;in sql-login, sql-report, sql-search</failure>
    </testcase>
    <system-out>security: recall fell from 100% (30/30) to 0% (0/24) across 3 fixtures&#xA;3 missed defects had a comment at the right place, so the reviewer may only have changed its wording; a judge in reviewtest.yaml would tell&#xA;22 calls made, 9 answers replayed, 0 errors; 22,000 tokens in, 2,200 out, $0.0616; latency 0ms median, 0ms p95</system-out>
  </testsuite>
</testsuites>
