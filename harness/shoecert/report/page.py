"""A run as one HTML file. `verify` draws it again, so the same run must always give the same bytes."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from shoecert.core.profile import Profile, setting_line, settings_line
from shoecert.core.reasons import counted
from shoecert.core.side_bet_returns import side_bet_returns
from shoecert.runs.kind import StoredRun
from shoecert.runs.reader.bounds import percent
from shoecert.runs.stats import wording
from shoecert_engine.cards import RANKS
from shoecert_engine.settings import SETTINGS

from . import charts, dealers, grounds, phrases, shoes, summaries
from .cover import cover_of, figures
from .size_limits import SizeLimit
from .subject import Subject

MOST_BYTES = 4_900_000
_DIVISORS = (1, 4, 16, 1000)


def report_html(run: StoredRun) -> str:
    subject = Subject.of(run)
    for divisor in _DIVISORS:
        html = _drawn(subject.within(SizeLimit(divisor)))
        if len(html.encode()) < MOST_BYTES:
            break
    return html


def _drawn(subject: Subject) -> str:
    return rendered(
        environment_for(subject.limit).get_template("page.html"),
        _style(subject),
        subject=subject,
        run=subject.run,
        result=subject.result,
        profile=subject.run.profile,
        details=subject.run.record.details,
        cover=cover_of(subject),
        sections=_sections(subject),
    )


def rendered(page: Template, style: str, **context: object) -> str:
    """The page's policy allows this style sheet alone, by its hash."""
    style = re.sub(r"\n\s+", "\n", style)
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return re.sub(r"\n\s+", "\n", page.render(context, style=style, style_hash=digest))


def style_sheet(name: str, warning: str, more: str = "") -> str:
    """With the name and the warning that stand on each printed page. Neither is escaped."""
    sheet = files(__package__).joinpath("templates/report.css").read_text(encoding="utf-8") + more
    return sheet.replace("RUN_ID", name).replace("RUN_WARNING", warning)


def _style(subject: Subject) -> str:
    """No escaping reaches into CSS, so of all that a run holds only an id of plain letters goes there."""
    name = subject.run.record.id
    if not re.fullmatch(r"[0-9A-Za-z-]{1,64}", name):
        name = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:32]
    warning = "Card shoes only: no certificate of a table" if subject.shoes_alone else ""
    if subject.certifies_nothing:
        warning = f"Not a certificate: {subject.evidence}"
    return style_sheet(name, warning)


@cache
def environment_for(limit: SizeLimit) -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: limit.text(value) if type(value) is str else value,
    )
    environment.filters.update(
        n="{:,}".format, counted=counted, percent=percent, source_row=phrases.source_row
    )
    environment.globals.update(
        cut=limit.cut,
        summaries=summaries,
        charts=charts,
        dealers=dealers,
        phrases=phrases,
        shoes=shoes,
        wording=wording,
        figures=figures,
        grounds=grounds,
        returns=side_bet_returns,
        setting_line=setting_line,
        settings_line=settings_line,
        meanings={name: setting.meaning for name, setting in SETTINGS.items()},
        ranks=RANKS,
        # The selector after each sign keeps phones from drawing it as an emoji.
        suits={suit: f"{sign}\ufe0e" for suit, sign in zip("SHDC", "♠♥♦♣", strict=True)},
    )
    return environment


def _sections(subject: Subject) -> dict[str, str]:
    """The titles of the sections after page one, in order. Each is drawn by templates/sections/NAME.html."""
    result, profile = subject.result, subject.run.profile
    job = result.job is not None
    every = (
        ("runs", "The runs of this job", job and profile),
        ("coverage", "Clause matrix", job and profile),
        (
            "statements",
            "Attestations and withdrawn runs",
            result.job and (result.job.attested or result.job.withdrawn),
        ),
        ("returns", "Return to player", result.returns),
        ("shoes", "The shoes", result.job and result.job.shoes),
        ("clauses", "Clause matrix", not job and subject.tries_clauses and (profile or result.clauses)),
        ("reader", "The reader’s errors", result.shoe_test),
        ("causes", "Causes", result.causes),
        ("breakdown", "By table and by dealer", result.tables or result.dealers),
        ("dealers", "Dealers and their procedure", subject.with_dealers),
        ("rounds", "Rounds with findings", subject.rounds),
        ("findings", "List of findings", not job and not result.statistics and result.findings_total),
        ("parts", "Results of each run", job and profile),
        ("parts", "Runs that did not pass", subject.shoes_alone and _has_trouble(subject)),
        ("checks", "All the runs", subject.shoes_alone),
        ("statistics", "Statistics", subject.with_statistics),
        ("scenarios", "Scenarios", result.scenario_results or result.table_stderr),
        ("listed", "Events to review", result.listed),
        (
            "wagers",
            "Side bets, bets behind and currencies",
            profile and _has_more_than_the_main_game(subject, profile),
        ),
        ("settings", "Settings and assumptions", profile),
        ("defects", "Defects in the rule document", profile and profile.defects),
        ("scope", "Evidence and its limits", True),
        ("particulars", "Particulars of the test", True),
        ("method", "Method and decision rule", True),
        ("records", "Records and how to verify them", True),
    )
    return {name: title for name, title, wanted in every if wanted}


def _has_trouble(subject: Subject) -> bool:
    return any(result.verdict != "PASS" for result in subject.results)


def _has_more_than_the_main_game(subject: Subject, profile: Profile) -> bool:
    priced = any(result.currencies for result in subject.results)
    return priced or bool(profile.side_bets) or profile.rules.bet_behind != "unchecked"
