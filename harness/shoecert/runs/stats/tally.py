"""Scores stretches as they come, and keeps their sums: in all, and by table, dealer and shoe."""

import heapq
from array import array
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import groupby

import numpy as np

from shoecert_engine.settings import Rules

from .card_tests import CardScores, Earlier, Memory
from .catalogue import RESIDUAL, SINCE_LAST_SHUFFLE, WIDTH, Ints, Sums, catalogue_of
from .hand_tests import Piece, score_hands
from .packs import VALUE, Detail, Drawn, codes_of, first_face
from .side_bet_tests import score_side_bets
from .stretches import BARE, Dealt, Stretch
from .weighing import strongest_evidence

GROUPS_SHOWN = 100
_STRETCHES_AT_ONCE = 64
_TENS_THAT_PROVE_NO_FACES = 20


class Tally:
    def __init__(self, rules: Rules, *, any_ten: bool, of_rounds: bool) -> None:
        self.catalogue = catalogue_of(rules.side_bets)
        self.whole = self.catalogue.no_sums()
        self.tables: defaultdict[str | None, Sums] = defaultdict(self.catalogue.no_sums)
        self.dealers: defaultdict[str | None, Sums] = defaultdict(self.catalogue.no_sums)
        self.shoe_evidence = array("d")
        self.odd_shoes: list[tuple[float, int, str | None, str, Sums]] = []
        """A heap of the shoes with the most evidence against them."""
        self.cards: Counter[str] = Counter()
        """How many came with each limit on what can be tested."""
        self.side_bets: Counter[bool] = Counter()
        """By whether they were scored."""
        self.overdrawn = 0
        self.first_overdrawn: Stretch | None = None
        self._rules, self._any_ten, self._of_rounds = rules, any_ten, of_rounds
        self._memory = Memory()
        self._earlier: dict[str | None, Earlier] = {}
        self._tell_faces: set[str | None] = set()
        self._waiting: list[Stretch] = []

    def add(self, stretch: Stretch) -> None:
        self._waiting.append(stretch)
        if len(self._waiting) == _STRETCHES_AT_ONCE:
            self.flush()

    def _pieces(self, stretch: Stretch) -> list[tuple[str | None, Piece]]:
        """One for each turn of a dealer, with its cards scored."""
        codes = codes_of(stretch)
        suits = bool(codes.max() < BARE)
        parts = [
            Drawn(stretch, codes, Detail(suits, faces), self._rules.decks, scored)
            for faces, scored in self._faces_told(stretch.table, codes)
        ]
        drawn = parts[-1]
        self._note_limits(stretch, drawn)
        turns = [list(rounds) for _, rounds in groupby(stretch.rounds, lambda dealt: dealt.dealer_id)]
        firsts = np.cumsum([0, *map(len, turns[:-1])])
        earlier = self._earlier.get(stretch.table)
        scores = [CardScores(part, part.round_starts[firsts], earlier, self._memory) for part in parts]
        unshuffled = drawn.pack == "round" or (
            earlier is not None and len(earlier.last_shuffle) + len(codes) <= drawn.size
        )
        self._earlier[stretch.table] = Earlier(codes, codes[drawn.shuffles[-1] :])
        packs = drawn.left[drawn.round_starts]
        faces = drawn.detail.faces & (drawn.round_starts >= drawn.scored.start)
        pieces = []
        for number, (first, rounds) in enumerate(zip(firsts, turns, strict=True)):
            sums = self._counted(rounds)
            for part in scores:
                sums.measures[:, :WIDTH] += part.sums[number]
                sums.tens_drift += float(part.tens_drift[number])
            if unshuffled:
                sums.if_unshuffled[SINCE_LAST_SHUFFLE] = sums.measures[RESIDUAL, SINCE_LAST_SHUFFLE]
            valued = [first + place for place, dealt in enumerate(rounds) if dealt.played]
            played = [dealt.played for dealt in rounds if dealt.played]
            piece = Piece(sums, played, packs[valued], drawn.pack != "unknown", suits, faces[valued].tolist())
            pieces.append((rounds[0].dealer_id, piece))
        return pieces

    def flush(self) -> None:
        scored = [(stretch, self._pieces(stretch)) for stretch in self._waiting]
        every = [piece for _, pieces in scored for _, piece in pieces]
        score_hands(every, self._rules)
        if self._rules.side_bets:
            self.side_bets += score_side_bets(every, self._rules, self.catalogue)
        for stretch, pieces in scored:
            together = self.catalogue.no_sums()
            for dealer, piece in pieces:
                self.dealers[dealer].add(piece.sums)
                together.add(piece.sums)
            self.whole.add(together)
            self.tables[stretch.table].add(together)
            if stretch.shoe is not None and not stretch.continued:
                evidence = round(strongest_evidence(together, self.catalogue), 6)
                self.shoe_evidence.append(evidence)
                entry = (evidence, -len(self.shoe_evidence), stretch.table, stretch.shoe, together)
                keep = heapq.heappush if len(self.odd_shoes) < GROUPS_SHOWN else heapq.heappushpop
                keep(self.odd_shoes, entry)
        self._waiting.clear()

    def _faces_told(self, table: str | None, codes: Ints) -> list[tuple[bool, slice]]:
        """Whether tens are told apart, in each part of a stretch. They are from the card after a table's first face.

        How a card is scored must not depend on that card or a later one. Over many small tables, those that
        happened to deal no face would all seem short of tens.
        """
        face = None if self._any_ten else first_face(codes)
        if face is None:
            if (VALUE[codes % BARE] == 9).sum() >= _TENS_THAT_PROVE_NO_FACES:
                self._tell_faces.discard(table)
        elif table not in self._tell_faces:
            self._tell_faces.add(table)
            return [(False, slice(0, face + 1)), (True, slice(face + 1, None))]
        return [(table in self._tell_faces, slice(0, None))]

    def _note_limits(self, stretch: Stretch, drawn: Drawn) -> None:
        self.cards["no suits"] += stretch.cards * (not drawn.detail.suits)
        self.cards["no faces"] += stretch.cards * (not drawn.detail.faces)
        self.cards["before a face"] += drawn.scored.start
        self.cards["no pack"] += stretch.cards * (stretch.pack == "unknown" and not stretch.continued)
        self.cards["scattered"] += stretch.cards * stretch.scattered
        if drawn.too_many:
            self.overdrawn += 1
            self.first_overdrawn = self.first_overdrawn or stretch

    def _counted(self, rounds: list[Dealt]) -> Sums:
        return replace(
            self.catalogue.no_sums(),
            rounds=sum(dealt.in_order for dealt in rounds) * self._of_rounds,
            cards=sum(len(dealt.cards) for dealt in rounds if dealt.in_order),
            lost=sum(dealt.lost for dealt in rounds),
            off_rule=sum(dealt.off_rule for dealt in rounds),
            valued=sum(dealt.played is not None for dealt in rounds),
        )
