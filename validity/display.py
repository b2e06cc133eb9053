"""How a record shows itself in a notebook, without importing the report that draws on it."""

from collections.abc import Callable
from typing import Any

as_html: Callable[[Any], str]  # set by the package as it is imported
