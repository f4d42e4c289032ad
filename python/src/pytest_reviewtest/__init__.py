"""A pytest plugin that collects reviewtest suites. It has no Python API."""

__version__ = "0.1.0.dev0"
