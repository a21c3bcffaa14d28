"""An op's operands are one tuple. Its segment sizes say how many belong to each field and edge."""

from __future__ import annotations

from functools import cached_property
from itertools import accumulate

FEW = 8
"""Up to this position, adding up the earlier sizes is quicker than remembering the sums."""


class ManySizes(tuple[int, ...]):
    """Sizes that remember where each segment starts, as a switch may have thousands."""

    @cached_property
    def starts(self) -> list[int]:
        return list(accumulate(self, initial=0))
