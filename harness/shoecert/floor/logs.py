"""The service's own log: one JSON object to a line."""

import json
import logging
import sys
import threading
from datetime import UTC, datetime
from traceback import extract_tb

_logger = logging.getLogger("shoecert.floor")


def log(event: str, level: int = logging.INFO, **fields: object) -> None:
    _logger.log(level, event, extra={"fields": fields})


def defect(error: BaseException) -> str:
    """Where it arose, and not what it says, which could name a card."""
    places = [f" at {frame.name}, line {frame.lineno}" for frame in extract_tb(error.__traceback__)]
    return type(error).__name__ + "".join(places[-1:])


class _AsJson(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": time, "level": record.levelname.lower(), "event": record.getMessage().strip()}
        if record.exc_info and record.exc_info[1]:
            line["defect"] = defect(record.exc_info[1])
        return json.dumps(line | getattr(record, "fields", {}), default=str)


def log_to_stderr() -> None:
    """Of other libraries, only warnings."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_AsJson())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    _logger.setLevel(logging.INFO)
    threading.excepthook = lambda lost: log(
        "defect", logging.ERROR, defect=lost.exc_value and defect(lost.exc_value)
    )
