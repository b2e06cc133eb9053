"""Bare results → a first argument."""
