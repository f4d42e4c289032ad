# A Python function that takes a diff and returns its findings
reviewer:
  # package.module:function, imported from this folder, its src/, or the
  # interpreter's packages.
  python: reviewer:review
  # Default: the active virtual environment, .venv or venv here, else python3.
  # interpreter: ../.venv/bin/python
  # env:
  #   PYTHONPATH: ..
  # Answers are cached until one of these changes, or a module of yours that it imports.
  # List the other files that it reads. Without watch, every run calls it afresh.
  watch: [reviewer.py]
