"""Which part of a long list a page shows."""

import math
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Paging:
    number: int  # from 1
    page_count: int
    start: int  # the place of its first row

    @classmethod
    def of(cls, total: int, number: int, size: int) -> Self:
        """A page past the end gives the last one, as after removing that page's only row."""
        page_count = max(math.ceil(total / size), 1)
        number = min(max(number, 1), page_count)
        return cls(number, page_count, (number - 1) * size)
