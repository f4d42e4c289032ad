# CodeRabbit's settings. This file also takes effect on real pull requests.
reviews:
  profile: chill
