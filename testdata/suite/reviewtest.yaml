reviewer:
  builtin: patterns
