# An HTTP service that is posted the diff and answers with its review.
reviewer:
  # Is posted {"diff": "...", "title": "...", "body": "..."}, and may answer in
  # any format that `reviewtest parse` reads.
  url: http://127.0.0.1:8000/review
  # ${NAME} is taken from the environment, here and in url.
  # headers:
  #   Authorization: Bearer ${REVIEWER_TOKEN}
  # Answers are cached only if you name the files that the service depends on.
  # watch: [service/]
