"""How often a simulated study of the advised size is supported by the real check.

Run from the root of the checkout: python -m tests.benchmarks.size [TEXT [STUDIES]]
"""
