"""What a record does for its user, without importing the layers that draw on it.

The package sets each of these as it is imported.
"""

from collections.abc import Callable
from typing import Any

as_html: Callable[[Any], str]
as_frame: Callable[..., Any]
as_svg: Callable[..., str]
write: Callable[..., Any]
