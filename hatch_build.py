"""A wheel built on musl, as on Alpine, does not ask for pygraphviz, which has no wheel there.

No environment marker names the C library. `platform_version` may say "Alpine", but in a container
it describes the host's kernel.
"""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging import tags
from packaging.requirements import Requirement


class WithoutPygraphvizOnMusl(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if musl := next((tag for tag in tags.platform_tags() if "musllinux" in tag), None):
            needed = self.metadata.core.dependencies
            needed[:] = [line for line in needed if Requirement(line).name != "pygraphviz"]
            build_data["tag"] = f"py3-none-{musl}"  # so that no other system takes this wheel
