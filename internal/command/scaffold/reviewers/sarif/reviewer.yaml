# A static analyser that writes SARIF, with Bandit as the example
reviewer:
  # Needs `pip install 'bandit[sarif]'`. An analyser parses whole files, so give
  # each fixture a base/ folder.
  command: [bandit, --recursive, ., --format, sarif, --output, "${REVIEWTEST_OUTPUT}"]
  workspace: true
  format: sarif
  # It exits 1 when it finds something.
  ok_exit_codes: [0, 1]
