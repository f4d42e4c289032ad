# To test your own reviewer, put one of these in its place. For more recipes, see
# reviewtest init --help.
#
# reviewer:
#   model: openai/{{openai}}        # the key is read from OPENAI_API_KEY
#   prompt: prompts/review.md
#
# reviewer:
#   command: ./review.sh             # gets the diff on stdin, answers on stdout
#   watch: [review.sh, prompts/]     # what it depends on, so that it can be cached
