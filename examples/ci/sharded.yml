# A suite split over four jobs, and a fifth that gives the verdict. Copy this to
# .github/workflows/, and take the paths, the secret and any set-up steps from the
# workflow that `reviewtest init --ci github` writes.
name: reviewtest

on:
  pull_request:
    paths:
      - .github/workflows/sharded.yml
      - baseline/**
      - fixtures/**
      - prompts/**
      - reviewtest.yaml
  schedule:
    - cron: 23 3 * * *
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: reviewtest-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Here and below, name your copy of reviewtest, and a commit of it.
      - uses: OWNER/reviewtest@COMMIT
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          args: --max-calls 500 ${{ github.event_name == 'schedule' && '--fresh' || '' }}
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}

  # This is the check that counts. It also runs after a shard has failed, since a
  # skipped job would be taken for a pass.
  reviewtest:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/reviewtest@COMMIT
        with:
          merge: true
          args: --max-calls 500
        env:
          # The merge makes the further calls that prove or dismiss a suspected loss.
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
