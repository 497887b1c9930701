"""Remembers which rounds a log has had, in about ten bytes each."""

from collections import defaultdict
from hashlib import blake2b

from shoecert_drivers.logs.records import RoundRecord

_BUCKETS = 8192


class SeenRounds:
    def __init__(self) -> None:
        self._buckets: defaultdict[int, bytearray] = defaultdict(bytearray)

    def is_repeat(self, record: RoundRecord) -> bool:
        """Note the round, and say whether it was there already."""
        identity = f"{record.table}\0{record.shoe}\0{record.round}".encode()
        digest = blake2b(identity, digest_size=12).digest()
        bucket, rest = self._buckets[(digest[0] << 8 | digest[1]) % _BUCKETS], digest[2:]
        if bucket.find(rest) >= 0:  # `in` first tries it as a number, which is slow
            return True
        bucket += rest
        return False
