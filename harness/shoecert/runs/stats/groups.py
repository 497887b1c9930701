"""Each table, dealer and shoe by itself."""

import heapq
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from shoecert.core.statistics import Group, GroupKind, rounded

from .catalogue import COLUMNS, KIND_SHARE, OBSERVED, Sums
from .ledger import margin_of
from .power import missing_tens
from .tally import GROUPS_SHOWN, Tally
from .weighing import Level, Weighed

_Member = tuple[str, str | None, Sums]


@dataclass
class Groups:
    confidence: float
    decks: int
    level: Level
    """That of the whole. Each group has it with a smaller share."""
    shown: list[Group] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    rejected: Counter[str] = field(default_factory=Counter)
    too_small: Counter[str] = field(default_factory=Counter)

    def add_all(self, tally: Tally) -> None:
        """A table or a dealer that has all the rounds is the whole, and is not tested twice."""
        by_name: dict[GroupKind, Mapping[str | None, Sums]] = {"table": tally.tables, "dealer": tally.dealers}
        for kind, members in by_name.items():
            if len(members) > 1:
                self.add(kind, [(name, None, sums) for name, sums in members.items() if name is not None])
        if shoes := len(tally.shoe_evidence):
            odd = sorted(tally.odd_shoes, reverse=True)
            self.add("shoe", [(name, table, sums) for _, _, table, name, sums in odd], shoes)
            if self.rejected["shoe"] == GROUPS_SHOWN:
                needed = self._level("shoe", shoes).needed
                self.rejected["shoe"] = sum(evidence > needed for evidence in tally.shoe_evidence)

    def add(self, kind: GroupKind, members: Sequence[_Member], count: int | None = None) -> None:
        if not members:
            return
        self.counts[kind] = count or len(members)
        level = self._level(kind, self.counts[kind])

        def counted(member: _Member) -> tuple[_Member, Weighed]:
            weighed = Weighed(member[2], level, with_return=kind != "shoe")
            self.rejected[kind] += weighed.rank.proven
            self.too_small[kind] += not self._has_enough(weighed)
            return member, weighed

        worst = heapq.nlargest(GROUPS_SHOWN, map(counted, members), key=lambda pair: pair[1].rank)
        self.shown += [self._group(kind, name, table, weighed) for (name, table, _), weighed in worst]

    def _has_enough(self, weighed: Weighed) -> bool:
        tens = missing_tens(weighed)
        return tens is not None and tens <= self.decks

    def _level(self, kind: GroupKind, count: int) -> Level:
        share = self.level.catalogue.capture_share if kind == "capture" else KIND_SHARE
        return replace(self.level, share=share / count)

    def _group(self, kind: GroupKind, name: str, table: str | None, weighed: Weighed) -> Group:
        sums, results, worst = weighed.sums, weighed.results, weighed.worst
        group = Group(
            kind=kind,
            name=name,
            table=table,
            rounds=sums.rounds,
            cards=sums.cards,
            enough=self._has_enough(weighed),
            worst=worst.model_copy(update={"measures": []}) if worst.worst else None,
        )
        if sums.cards:
            group.tens_percent = rounded(100 * sums.measures[OBSERVED, COLUMNS["tens"].start] / sums.cards, 2)
        if staked := float(results.staked):
            group.actual_percent = rounded(100 + 100 * float(results.net) / staked, 2)
            group.expected_percent = rounded(
                100 + 100 * (float(results.net) - results.luck.total) / staked, 2
            )
            group.margin_percent = rounded(100 * margin_of(results.luck, self.confidence) / staked, 2)
        return group
