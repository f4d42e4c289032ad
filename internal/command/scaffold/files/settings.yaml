# How many calls run at once.
concurrency: 8

# With no baseline, the share of trials in which each expectation has to hold.
# min_pass_rate: 0.8

# With a baseline (reviewtest baseline), a run fails only on a proven regression.
gate:
  # Before a loss fails the run, try the baseline's configuration too. If that has
  # the same loss, the cause is not your change.
  control: true
  # false_alarm: 0.01                # the chance that an unchanged reviewer fails
  # scopes: [category, tag, suite]   # leave out "fixture" to gate on groups only
  # min_recall: {security: 0.8}      # floors, whatever the baseline says
