# Saved answers, for a hosted bot or any reviewer that cannot be run here
reviewer:
  # answers/<fixture>.<ext>, or answers/<fixture>/ with one file for each trial.
  recorded: answers
