"""Prometheus metrics. No label comes from a log or a device."""

from collections.abc import Iterator
from typing import get_args

from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from shoecert.core.result import Verdict
from shoecert.floor.links import Link
from shoecert.floor.service import Floor

from .tiles import Tile


def registry_of(floor: Floor) -> CollectorRegistry:
    registry = CollectorRegistry()
    registry.register(_FloorCollector(floor))
    ProcessCollector(registry=registry)
    return registry


class _FloorCollector(Collector):
    def __init__(self, floor: Floor) -> None:
        self._floor = floor

    def collect(self) -> Iterator[Metric]:
        def gauge(name: str, about: str, *labels: str) -> GaugeMetricFamily:
            return GaugeMetricFamily(f"shoecert_{name}", about, labels=("table", *labels))

        floor = self._floor
        # A gauge, since a round moves from unchecked to passed once its cards come.
        rounds = gauge("rounds", "Rounds since the service started.", "status")
        verdict = gauge("verdict", "1 for the table's verdict since the service started.", "verdict")
        links = gauge("link", "1 for the state of the shoe or the feed.", "link", "state")
        unseen = gauge("open_findings", "Findings that nobody has acknowledged.")
        last = gauge("last_round_timestamp_seconds", "When the last round was logged.")
        findings = CounterMetricFamily(
            "shoecert_findings", "Findings since the start.", labels=("table", "kind")
        )
        seals = CounterMetricFamily("shoecert_seals", "Folders sealed since the start.", labels=("table",))
        for name, runner in floor.runners.items():
            tile = Tile.of(floor, runner)
            status = tile.status
            for what, count in status.rounds.model_dump(exclude={"total"}).items():
                rounds.add_metric((name, what), count)
            for each in get_args(Verdict):
                verdict.add_metric((name, each), status.verdict == each)
            for link, now in (("shoe", status.shoe), ("feed", status.feed)):
                for state in get_args(Link) if now else ():
                    links.add_metric((name, link, state), now == state)
            for kind, count in dict(runner.state.findings).items():
                findings.add_metric((name, kind), count)
            unseen.add_metric((name,), tile.open_findings)
            seals.add_metric((name,), runner.state.seals)
            if status.last_round_at:
                last.add_metric((name,), status.last_round_at)
        yield from (rounds, verdict, links, findings, unseen, last, seals)
        alerts = CounterMetricFamily("shoecert_alerts", "Posts to the webhook.", labels=("outcome",))
        for outcome, count in floor.alerts.outcomes.items():
            alerts.add_metric((outcome,), count)
        yield alerts
        yield GaugeMetricFamily("shoecert_disk_free_bytes", "On the data folder's disk.", floor.free_bytes)
