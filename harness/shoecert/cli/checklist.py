"""shoecert checklist, and what its operator sees."""

import shlex
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from shoecert.core.events import Event, Note
from shoecert.core.profile import Profile, settings_line
from shoecert.core.reasons import counted
from shoecert.core.result import Finding
from shoecert.evidence.manifest import INPUTS
from shoecert.runs.checklist.run import JOURNAL, ChecklistOptions, run_checklist, write_sheet
from shoecert.runs.checklist.session import AnsweredNo, HelpAsked, ItemDue, ListAsked, ReviewDue, Started
from shoecert.scenarios.planning.model import plan_file

from . import options as opt
from . import prompts
from .main import INTERRUPTED
from .views.console import console, text
from .views.screen import Screen

_HELP = (
    ("y", "Every step could be done, and every CHECK held."),
    ("n, n 4", "The table did otherwise (at step 4). If the mistake was yours, do the item again."),
    ("s [WHY]", "Not done, or not all of it. It counts as not run."),
    ("note TEXT", "Add a note to this item, before you answer it."),
    ("attach FILE", "Copy a screenshot into the evidence. You can drag the file here."),
    ("back, 7, list", "Go to the last item or to item 7, or list all. Corrections are kept."),
    ("quit", "End with a verdict on what was seen."),
    ("Ctrl-C", "Stop with no verdict, to carry on later."),
)
_STYLES = {"yes": "green", "no": "bold red", "skip": "yellow", None: "dim"}


def checklist_command(
    *,
    bench: opt.BenchOptions,
    tags: opt.Tags = None,
    features: opt.Features = None,
    every: Annotated[bool, typer.Option("--all", help="Ask every item, and not the short set.")] = False,
    plan: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Ask only what this plan's checks leave.")
    ] = None,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the stacking sheet, and ask nothing.")
    ] = None,
    resume: opt.Resume = False,
    output: opt.Output,
) -> None:
    """Check betting and refusals on any table, as prompted steps that an operator does."""
    game = bench.game() if bench.name or bench.settings or not resume else None
    plan = plan_file(plan)
    options = ChecklistOptions(
        game, features or (), tags, every, bench.file.described(), resume, output.details, plan
    )
    if sheet:
        items, packets = write_sheet(options, sheet)
        opt.tell(f"Print {sheet}: {counted(packets, 'packet')} for the checklist's {counted(items, 'item')}.")
        return
    # Time at the table cannot be had again, so the answers are always kept.
    output = output.always_kept("checklist", resume=resume)
    view = ChecklistView(_command_to_resume(output))
    run = partial(run_checklist, options=options, emit=view, ask=view.ask, piped=not prompts.can_ask())
    try:
        result = output.seal(run, resume=resume)
    except KeyboardInterrupt:
        if not (output.out and (output.out / INPUTS / JOURNAL).is_file()):
            raise
        view.say_how_to_resume("Stopped with no verdict. Your answers are saved. Carry on with:")
        raise typer.Exit(INTERRUPTED) from None
    output.end_with(result)


def _command_to_resume(output: opt.Output) -> str:
    words = ["shoecert", "checklist", "--resume", "--out", str(output.out)]
    words += ["--job", str(output.job)] if output.job else []
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


class ChecklistView:
    """It writes to stderr, so that stdout holds the result alone."""

    def __init__(self, command_to_resume: str) -> None:
        self._command_to_resume = command_to_resume
        self._screen = Screen(console(stderr=True), lambda: self.ask("Enter for more:"))

    def __call__(self, event: Event) -> None:
        match event:
            case Started(profile, _, items, answers):
                self._items, self._said = items, answers.by_item
                self.welcome(profile)
            case ItemDue():
                self.item(event)
            case AnsweredNo(findings):
                self.denied(findings)
            case ListAsked():
                self.overview("Your answers", range(1, len(self._items) + 1))
            case ReviewDue():
                self.review()
            case HelpAsked():
                self.help()
            case Note(line):
                self.say(line)

    def ask(self, question: str) -> str:
        self._screen.mark_read()
        try:
            return prompts.ask(question)
        except KeyboardInterrupt:
            opt.tell("")
            raise

    def say(self, line: str, style: str = "") -> None:
        self._screen.add(self._screen.lines(line, style))

    def say_how_to_resume(self, opening: str) -> None:
        self.say(opening)
        self._screen.add([text(f"  {self._command_to_resume}")])

    def welcome(self, profile: Profile) -> None:
        done = sum(bool(said.answer) for said in self._said.values())
        count = counted(len(self._items), "item") + (f", {done} answered already" if done else "")
        self.say(f"Checklist for {profile.name}: {count}.", "bold")
        self.say_how_to_resume("Each answer is saved at once. After Ctrl-C or a crash, carry on with:")
        self.say(
            "Read an item through, do it at the table, then answer. Names such as Ann are your test accounts. "
            'Where a CHECK says "cannot", try it: the control must be missing, disabled or refused. T is a ten.'
        )
        quoted = profile.assumed(("min_bet", "betting_seconds", "idle_rounds"))
        if quoted and any(item.is_betting for item in self._items):
            assumed = settings_line(quoted)
            self.say(
                f"Figures in brackets assume {assumed}. If the table differs, start again with --set.",
                "yellow",
            )

    def help(self) -> None:
        lines = self._screen.lines
        self._screen.show(*(lines(meaning, "", text(f"  {keys:<14} ", "bold")) for keys, meaning in _HELP))

    def item(self, due: ItemDue) -> None:
        said, lines = self._said[due.number], self._screen.lines
        blocks = [[Text(), *lines(due.title, "bold")]]
        if due.item.is_betting:
            blocks[0] += lines("Start with the seats free and betting just opened.", "", " " * 6)
        blocks += (
            lines(words, "bold cyan" * is_check, f"{step:>5} ") for step, words, is_check in due.rows()
        )
        blocks += (
            lines(f"Kept: {each}", "dim") for each in [*said.notes, *(a.file for a in said.attachments)]
        )
        if said.answer:
            blocks.append(lines(f"You answered {said.answer}. Enter keeps that.", _STYLES[said.answer]))
        self._screen.show(*blocks)

    def denied(self, findings: Sequence[Finding]) -> None:
        for finding in findings:
            if finding.kind == "unresolved":
                self.say(f"Kept as unresolved ({finding.clause}): it depends on an open setting.", "yellow")
            else:
                self.say(f"Kept as a finding against {finding.clause}.", "bold red")

    def review(self) -> None:
        others = [n for n in range(1, len(self._items) + 1) if self._said[n].answer != "yes"]
        title = (
            f"You answered yes to {len(self._items) - len(others)} of {counted(len(self._items), 'item')}."
        )
        self.overview(title + " The others:" * bool(others), others)

    def overview(self, title: str, numbers: Sequence[int]) -> None:
        blocks = [[Text(), *self._screen.lines(title, "bold")]]
        for number in numbers:
            answer = self._said[number].answer
            margin = text(f"{number:>4}. {answer or '-':<5}", _STYLES[answer])
            blocks.append(self._screen.lines(self._items[number - 1].name, "", margin))
        self._screen.show(*blocks)
