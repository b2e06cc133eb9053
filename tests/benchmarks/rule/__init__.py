"""How often a decision's `rule` errs, on simulated benchmarks.

python -m tests.benchmarks.rule                        # every case, as a Markdown table
python -m tests.benchmarks.rule --case equal --most 200
"""
