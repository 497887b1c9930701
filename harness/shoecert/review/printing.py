"""A page to print, in the report's style, about one or two evidence folders."""

from dataclasses import dataclass
from importlib.resources import files

from jinja2 import ChoiceLoader, PackageLoader

from shoecert.core.resources import tool_version
from shoecert.evidence.manifest import MANIFEST, sha256
from shoecert.report.evidence_basis import EvidenceBasis, bases_of
from shoecert.report.page import environment_for, rendered, style_sheet
from shoecert.report.size_limits import SizeLimit
from shoecert.runs.kind import StoredRun
from shoecert.runs.stored import parts_of


@dataclass(frozen=True)
class Cited:
    """An evidence folder, as a page names it."""

    run: StoredRun
    manifest_sha256: str
    bases: list[EvidenceBasis]

    @classmethod
    def of(cls, run: StoredRun) -> "Cited":
        bases = (basis for part in parts_of(run).values() for basis in bases_of(part))
        return cls(run, sha256(run.path / MANIFEST), list(dict.fromkeys(bases)))

    @property
    def not_real(self) -> list[EvidenceBasis]:
        """A job is of a real table if any of its runs is."""
        return self.bases if all(basis.certifies_nothing for basis in self.bases) else []


def printed(template: str, title: str, cited: dict[str, Cited], **context: object) -> str:
    """`cited` gives each folder under the heading that it gets. The last is the one that the page is about."""
    report = environment_for(SizeLimit())
    assert report.loader is not None
    environment = report.overlay(loader=ChoiceLoader([PackageLoader(__package__), report.loader]))
    last = list(cited.values())[-1]
    # No escaping reaches into CSS, so only a hash and fixed words go there.
    warning = "Not from a real table" if any(each.not_real for each in cited.values()) else ""
    own = files(__package__).joinpath("templates/printed.css").read_text("utf-8")
    style = style_sheet(last.manifest_sha256[:16], warning, own)
    context |= {"title": title, "cited": cited, "details": last.run.record.details, "release": tool_version()}
    return rendered(environment.get_template(template), style, **context) + "\n"
