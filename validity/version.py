"""The release, in a module that any layer may import."""

__version__ = "0.3.0"
