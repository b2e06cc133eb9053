"""How often each sign of `screening` is found where it was planted, and raised where it was not.

python -m tests.benchmarks.signs            # rewrites the tables in docs/accuracy.md
python -m tests.benchmarks.signs --most 50  # a first look
"""
