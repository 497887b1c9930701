"""A run as one HTML file. `verify` draws it again, so the same run must always give the same bytes."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from shoecert.core.profile import setting_line
from shoecert.core.reasons import counted
from shoecert.runs.kind import StoredRun
from shoecert.runs.reader.bounds import percent
from shoecert.runs.stats import wording
from shoecert_engine.cards import RANKS
from shoecert_engine.settings import SETTINGS

from . import charts, summaries
from .cover import cover_of, figures
from .evidence_basis import source_row
from .sections import sections_of
from .size_limits import SizeLimit
from .subject import Subject

if TYPE_CHECKING:
    from jinja2 import Environment

MOST_BYTES = 4_900_000
_SQUEEZES = (1, 4, 16, 1000)


def report_html(run: StoredRun) -> str:
    subject = Subject.of(run)
    for squeeze in _SQUEEZES:
        html = _drawn(subject.within(SizeLimit(squeeze)))
        if len(html.encode()) < MOST_BYTES:
            break
    return html


def _drawn(subject: Subject) -> str:
    style = _style(subject)
    page = _environment(subject.limit).get_template("page.html")
    html = page.render(
        subject=subject,
        run=subject.run,
        result=subject.result,
        profile=subject.run.profile,
        details=subject.run.record.details,
        cover=cover_of(subject),
        sections=sections_of(subject),
        style=style,
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )
    return re.sub(r"\n\s+", "\n", html)


def _style(subject: Subject) -> str:
    """No escaping reaches into CSS, so of all that a run holds only an id of plain letters goes there."""
    name = subject.run.record.id
    if not re.fullmatch(r"[0-9A-Za-z-]{1,64}", name):
        name = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:32]
    warning = f"Not a certificate: {subject.evidence}" if subject.certifies_nothing else ""
    sheet = files(__package__).joinpath("templates/report.css").read_text(encoding="utf-8")
    return re.sub(r"\n\s+", "\n", sheet).replace("RUN_ID", name).replace("RUN_WARNING", warning)


@cache
def _environment(limit: SizeLimit) -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: limit.text(value) if type(value) is str else value,
    )
    environment.filters.update(n="{:,}".format, counted=counted, percent=percent, source_row=source_row)
    environment.globals.update(
        cut=limit.cut,
        squeezed=limit.squeeze > 1,
        summaries=summaries,
        charts=charts,
        wording=wording,
        figures=figures,
        setting_line=setting_line,
        meanings={name: setting.meaning for name, setting in SETTINGS.items()},
        ranks=RANKS,
        # The selector after each sign keeps phones from drawing it as an emoji.
        suits={suit: f"{sign}\ufe0e" for suit, sign in zip("SHDC", "♠♥♦♣", strict=True)},
    )
    return environment
