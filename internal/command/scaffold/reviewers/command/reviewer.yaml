# Any program that reads a diff and prints its findings
reviewer:
  # A line for the shell, or a list. It runs in this folder with the diff on
  # stdin, and answers on stdout or in the file $REVIEWTEST_OUTPUT.
  # On Windows, a line is for cmd.exe, and sh in a list is the one that comes with Git.
  command: [sh, review.sh]
  # Answers are cached until one of these changes, so list all that the program
  # depends on. Without watch, every run calls it afresh.
  watch: [review.sh]
  # ok_exit_codes: [0, 1]   # if it exits 1 when it finds something
  # workspace: true         # run it in a git checkout of the change instead
  # timeout: 5m
