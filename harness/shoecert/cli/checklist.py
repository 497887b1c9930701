"""shoecert checklist, and what its operator sees."""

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
from shoecert.runs.checklist.run import ChecklistOptions, run_checklist
from shoecert.runs.checklist.session import AnsweredNo, HelpAsked, ItemDue, ListAsked, Started

from . import options as opt
from . import prompts
from .views.console import console, heading, say, say_beside, text

_HELP = (
    ("y", "Every step could be done, and every CHECK held."),
    ("n, n 4", "The table did otherwise (at step 4). If the mistake was yours, do the item again."),
    ("s [WHY]", "Not done, or not all of it. It counts as not run."),
    ("note TEXT", "Add a note to this item, before you answer it."),
    ("attach FILE", "Copy a screenshot into the evidence. You can drag the file here."),
    ("back, 7, list", "Go to the last item or to item 7, or list all. Corrections are kept."),
    ("quit", "End with a verdict on what was seen, as Ctrl-C does."),
)
_STYLES = {"yes": "green", "no": "bold red", "skip": "yellow", None: "dim"}


def checklist_command(
    *,
    bench: opt.BenchOptions,
    tags: opt.Tags = None,
    features: opt.Features = None,
    every: Annotated[bool, typer.Option("--all", help="Ask every item, and not the short set.")] = False,
    resume: opt.Resume = False,
    output: opt.Output,
) -> None:
    """Check betting and refusals on any table, as prompted steps that an operator does."""
    game = bench.game() if bench.name or bench.settings or not resume else None
    # Time at the table cannot be had again, so the answers are always kept.
    output = output.always_kept("checklist", resume=resume)
    options = ChecklistOptions(
        game, features or (), tags, every, bench.file.described(), resume, output.details
    )
    run = partial(run_checklist, options=options, emit=ChecklistView(), ask=_ask, piped=not prompts.can_ask())
    output.end_with(output.seal(run, resume=resume))


def _ask(question: str) -> str:
    try:
        return prompts.ask(question)
    except KeyboardInterrupt:
        opt.tell("")
        raise


def _quoted(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)


class ChecklistView:
    """It writes to stderr, so that stdout holds the result alone."""

    def __init__(self) -> None:
        self._out = console(stderr=True)

    def __call__(self, event: Event) -> None:
        match event:
            case Started(profile, folder, items, answers):
                self._items, self._said = items, answers.by_item
                self.welcome(profile, folder)
            case ItemDue():
                self.item(event)
            case AnsweredNo(findings):
                self.denied(findings)
            case ListAsked():
                self.overview()
            case HelpAsked():
                self.help()
            case Note(line):
                self.say(line)

    def say(self, line: str, style: str = "") -> None:
        say(self._out, line, style)

    def welcome(self, profile: Profile, folder: Path) -> None:
        done = sum(bool(said.answer) for said in self._said.values())
        count = counted(len(self._items), "item") + (f", {done} answered already" if done else "")
        self.say(f"Checklist for {profile.name}: {count}.", "bold")
        self.say("Each answer is saved at once. After a crash, carry on with:")
        self._out.print(text(f"  shoecert checklist --resume --out {_quoted(folder)}"), soft_wrap=True)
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
        self.help()

    def help(self) -> None:
        for keys, meaning in _HELP:
            say_beside(self._out, text(f"  {keys:<14} ", "bold"), text(meaning))

    def item(self, due: ItemDue) -> None:
        said = self._said[due.number]
        heading(self._out, due.title)
        if due.item.is_betting:
            say_beside(self._out, Text(" " * 6), text("Start with the seats free and betting just opened."))
        for step, words, is_check in due.rows():
            say_beside(self._out, Text(f"{step:>5} "), text(words, "bold cyan" if is_check else ""))
        for remark in [*said.notes, *(each.file for each in said.attachments)]:
            self.say(f"Kept: {remark}", "dim")
        if said.answer:
            self.say(f"You answered {said.answer}. Enter keeps that.", _STYLES[said.answer])

    def denied(self, findings: Sequence[Finding]) -> None:
        for finding in findings:
            if finding.kind == "unresolved":
                self.say(f"Kept as unresolved ({finding.clause}): it depends on an open setting.", "yellow")
            else:
                self.say(f"Kept as a finding against {finding.clause}.", "bold red")

    def overview(self) -> None:
        heading(self._out, "Your answers")
        for number, item in enumerate(self._items, 1):
            answer = self._said[number].answer
            say_beside(self._out, text(f"{number:>4}. {answer or '-':<5}", _STYLES[answer]), text(item.name))
