"""The workbench: a local server whose pages edit an argument file, and show its audit."""
