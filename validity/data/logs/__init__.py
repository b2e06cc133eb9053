"""Harness logs, read as a results table."""

from validity.data.logs.folders import holds_logs, read_logs
from validity.data.logs.table import WEIGHT, Logs

__all__ = ["WEIGHT", "Logs", "holds_logs", "read_logs"]
