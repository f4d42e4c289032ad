# CodeRabbit's settings. Watch your repository's own file in place of this one.
# At a repository's root, this file also takes effect on real pull requests.
reviews:
  profile: chill
