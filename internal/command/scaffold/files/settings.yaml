# How many calls run at once.
concurrency: 8

# With no baseline, the share of trials in which each expectation has to hold.
# min_pass_rate: 0.8

# With a baseline (reviewtest baseline), a run fails only on a proven regression.
# gate:
#   false_alarm: 0.01                # the chance that an unchanged reviewer fails
#   scopes: [category, tag, suite]   # leave out "fixture" to gate on groups only
#   min_recall: {security: 0.8}      # floors, whatever the baseline says

# A model that settles the matches that the offline matcher is unsure of.
# judge:
#   model: openai/gpt-4.1
