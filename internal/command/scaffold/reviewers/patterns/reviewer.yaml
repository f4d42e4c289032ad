# The bundled rules: no model and no key, and the floor for a reviewer to beat
reviewer:
  builtin: patterns
