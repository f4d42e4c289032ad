# A model that settles the matches that the rules are unsure of.
# judge:
#   model: openai/{{openai}}
