"""Where a log counts its events, a number that never comes shows that one was lost."""

from collections import defaultdict

_LONGEST_JUMP, _MOST_MISSING = 1000, 100_000


class _Count:
    __slots__ = ("highest", "lowest", "missing", "rows")

    def __init__(self) -> None:
        self.lowest = self.highest = self.rows = 0
        self.missing: set[int] | None = set()
        """None once the ids have shown that they are no count."""

    def add(self, number: int) -> None:
        if self.missing is None:
            return
        self.rows += 1
        if self.rows == 1:
            self.lowest = self.highest = number
        elif number == self.highest + 1:
            self.highest = number
        elif self.lowest <= number <= self.highest:
            self.missing.discard(number)
        else:
            skipped = range(self.highest + 1, number) or range(number + 1, self.lowest)
            self.lowest, self.highest = min(self.lowest, number), max(self.highest, number)
            if len(skipped) > _LONGEST_JUMP or len(self.missing) > min(
                self.rows + _LONGEST_JUMP, _MOST_MISSING
            ):
                self.missing = None
            else:
                self.missing.update(skipped)

    @property
    def is_count(self) -> bool:
        """Nearly every number came, and came once."""
        span = self.highest - self.lowest + 1
        return self.missing is not None and 20 * len(self.missing) <= span and 3 * span >= 2 * self.rows


class EventIds:
    """Tables may share one count, or each have its own."""

    def __init__(self) -> None:
        self._shared = _Count()
        self._by_table: defaultdict[str | None, _Count] = defaultdict(_Count)

    def add(self, table: str | None, name: str) -> None:
        if name.isdecimal() and len(name) < 19:
            self._shared.add(int(name))
            self._by_table[table].add(int(name))

    def lost_among(self, table: str | None, names: list[str]) -> int | None:
        """The first number that is missing within a round's ids, or just before them."""
        count = self._shared if self._shared.is_count else self._by_table[table]
        if not (count.missing and count.is_count):
            return None
        numbers = [int(name) for name in names if name.isdecimal() and len(name) < 19]
        span = range(min(numbers) - 1, max(numbers))[:_MOST_MISSING] if numbers else ()
        return next(filter(count.missing.__contains__, span), None)
