"""The checks, in a folder per stage. `core/check.py` says what a check is."""
