"""Mutation testing of the engine's rules, with the Gherkin suite as the only tests. Needs fork."""

import argparse
import ast
import gc
import importlib
import inspect
import os
import re
import signal
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import product
from pathlib import Path
from random import Random
from types import CodeType, FrameType
from typing import Any, NamedTuple

from random_play import observe

from shoecert.core.paytables import SideBetEntry, shipped_paytables
from shoecert.core.profile import built_in_profiles, load_profile
from shoecert.scenarios.clauses import traced
from shoecert.scenarios.features import built_in_features, compile_features
from shoecert.scenarios.generated import generated_scenarios
from shoecert.scenarios.runner import run_scenario
from shoecert.scenarios.scenario import Scenario
from shoecert_engine import Rules

MODULES = (
    "cards",
    "hands",
    "money",
    "decisions",
    "payouts",
    "side_bets",
    "sequence",
    "round",
    "player",
    "table",
)
NOT_RULES = {"parse_card", "parse_cards", "same_card", "parse_amount", "format_amount", "__str__"}
NOT_RULES |= {"play_all"}  # Only an audit calls it, and it takes the steps of `play`.
RULE_TABLES = {"POINTS", "_DOUBLING_TOTALS"}
BOOKKEEPING = ("arose.", "settings_used.", "rounded.")
WORDING = {"Refusal", "Refused", "OutOfCards", "ValueError"}
GAMES = (("live", "live-vip"), ("online", "online-multihand"))
TARGET = 0.95
SECONDS_A_MUTANT = 5
FIRST_CASES = 300
"""The rest of the suite is spent only on a mutant that random play shows to differ."""

OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Lt: (ast.LtE, ast.GtE),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.LtE),
    ast.GtE: (ast.Gt, ast.Lt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult,),
}
NAMES = {"min": "max", "max": "min", "any": "all", "all": "any", "ceil": "floor", "floor": "ceil"}
METHODS = {"add": "subtract", "subtract": "add", "multiply": "divide", "divide": "multiply"}

Case = tuple[Scenario, Rules]
Line = tuple[str, int]


class Mutant(NamedTuple):
    module: Any
    name: str
    """Of the function, the method or the table."""
    owner: Any
    statement: ast.stmt
    node: Any
    replacement: ast.AST

    def __str__(self) -> str:
        old, new = (ast.unparse(node).split("\n")[0][:90] for node in (self.node, self.replacement))
        return f"{Path(self.module.__file__).name}:{self.node.lineno}: {old}  ->  {new}"


def changes(node: ast.AST, parent: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(left, operators, rest):
            for at, operator in enumerate(operators):
                for other in OPERATORS[type(operator)]:
                    swapped: Any = [*operators[:at], other(), *operators[at + 1 :]]
                    yield ast.Compare(left, swapped, rest)
        case ast.BinOp(left, binary, right):
            yield from (ast.BinOp(left, other(), right) for other in OPERATORS.get(type(binary), ()))
        case ast.BoolOp(joint, values):
            yield ast.BoolOp(ast.Or() if isinstance(joint, ast.And) else ast.And(), values)
            for at in range(len(values)):
                kept = values[:at] + values[at + 1 :]
                yield ast.BoolOp(joint, kept) if len(kept) > 1 else kept[0]
        case ast.UnaryOp(ast.Not(), operand):
            yield operand
        case ast.IfExp(_, body, otherwise):
            yield from (body, otherwise)
        case ast.Constant(bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(int(number)):
            yield from (ast.Constant(number + 1), ast.Constant(number - 1))
        case ast.Constant(str()) if isinstance(parent, ast.Compare):
            yield ast.Constant("other")
        case ast.Name(name) if name in NAMES:
            yield ast.Name(NAMES[name], ast.Load())
        case ast.Attribute(ast.Name("EXACT") as context, method) if method in METHODS:
            yield ast.Attribute(context, METHODS[method], ast.Load())
        case ast.If(_, block, orelse):
            yield ast.If(ast.Constant(False), block, orelse)
        case ast.Expr(ast.Call()) | ast.AugAssign() | ast.Delete():
            yield ast.Pass()
        case ast.Assign([ast.Attribute() | ast.Subscript() | ast.Tuple(), *_]):
            yield ast.Pass()


def is_no_rule(node: ast.AST) -> bool:
    """Wording, assertions, and the notes of which topics and settings a round touched."""
    match node:
        case ast.Expr(ast.Call(called)):
            return any(word in ast.unparse(called) for word in BOOKKEEPING)
        case ast.If(_, body, orelse):
            return all(map(is_no_rule, body + orelse))
        case ast.Call(ast.Name(name)):
            return name in WORDING
    return isinstance(node, ast.Assert | ast.arguments)


def sites(parent: ast.AST, statement: ast.stmt) -> Iterator[tuple[ast.stmt, ast.AST, ast.AST]]:
    for node in ast.iter_child_nodes(parent):
        if not is_no_rule(node):
            within = node if isinstance(node, ast.stmt) else statement
            yield from ((within, node, change) for change in changes(node, parent))
            yield from sites(node, within)


def mutants(module_name: str) -> Iterator[Mutant]:
    module = importlib.import_module(f"shoecert_engine.{module_name}")
    for top in ast.parse(inspect.getsource(module)).body:
        prefix, owners = (f"{top.name}.", top.body) if isinstance(top, ast.ClassDef) else ("", [top])
        for owner in owners:
            match owner:
                case ast.FunctionDef(name) if name not in NOT_RULES and prefix[:-1] not in WORDING:
                    pass
                case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) if name in RULE_TABLES:
                    pass
                case _:
                    continue
            yield from (Mutant(module, prefix + name, owner, *site) for site in sites(owner, owner))


def lines_since(commit: str, module_name: str) -> set[int]:
    """The lines of a module that were added or changed after this commit."""
    file = Path(inspect.getfile(importlib.import_module(f"shoecert_engine.{module_name}")))
    command = ["git", "diff", "--unified=0", commit, "--", file.name]
    diff = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=file.parent).stdout
    hunks = re.findall(r"(?m)^@@ \S+ \+(\d+)(?:,(\d+))? @@", diff)
    return {int(start) + line for start, count in hunks for line in range(int(count or 1))}


def install(mutant: Mutant) -> None:
    """Change the loaded engine, in this process only. No file is touched."""

    class Swap(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            return mutant.replacement if node is mutant.node else self.generic_visit(node)

    tree = ast.fix_missing_locations(ast.Module([Swap().visit(mutant.owner)], []))
    code = compile(tree, mutant.module.__file__, "exec")
    target = reduce(getattr, mutant.name.split("."), mutant.module)
    if mutant.name in RULE_TABLES:
        exec(code, vars(mutant.module))
        target.update(getattr(mutant.module, mutant.name))
    else:
        function = getattr(target, "fget", target)
        function.__code__ = next(
            inner
            for inner in code.co_consts
            if isinstance(inner, CodeType) and inner.co_name == mutant.owner.name
        )


def is_noticed(mutant: Mutant, differs: Callable[[], bool]) -> bool:
    """Whether `differs` is true, raises or hangs once the mutant is in place."""
    if (child := os.fork()) == 0:
        status = 1 if mutant.name in RULE_TABLES else 2  # A table that raises would stop the import.
        try:
            install(mutant)
            signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_A_MUTANT)  # CPU time, so load cannot kill.
            status = 1
            status = int(differs())
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == 2:
        raise RuntimeError(f"the mutant could not be built: {mutant}")
    return status != 0


def suite_cases() -> Iterator[Case]:
    """Every scenario under three readings of each game, which take turns between the game's two profiles."""
    rng, scenarios = Random(1), compile_features(built_in_features())
    readings: dict[str, list[Rules]] = {}
    own: dict[str, set[Scenario]] = {}
    for profile in map(load_profile, built_in_profiles()):
        last = {name: values[-1] for name, values in profile.open_settings.items()}
        mixed = {name: rng.choice(values) for name, values in profile.open_settings.items()}
        readings[profile.name] = [profile.rules.changed(**reading) for reading in ({}, last, mixed)]
        own[profile.name] = set(traced(scenarios, profile))
    shared: dict[Rules, Rules] = {}
    for scenario, game, at in product(scenarios, GAMES, range(3)):
        for name in game[:: -1 if at % 2 else 1]:
            if scenario in own[name] and (suited := suited_to(scenario, readings[name][at])):
                yield scenario, shared.setdefault(suited, suited)
                break


def table_cases() -> Iterator[Case]:
    """Without the @engine scenarios, and with those generated for the shipped side bets."""
    yield from (case for case in suite_cases() if not case[0].engine_only)
    profile = load_profile("live").with_side_bets(
        SideBetEntry(include=bet.name) for bet in shipped_paytables()
    )
    yield from product(generated_scenarios(built_in_features(), profile), [profile.rules])


def suited_to(scenario: Scenario, rules: Rules) -> Rules | None:
    """These rules, or else these with the values that the scenario asks for. None if neither will do."""
    texts = "\n".join(step.text for step in scenario.steps)
    asked = dict(re.findall(r"(?m)^the setting (\S+) is (?!not )(.+?)(?:,? or .*|, .*)?$", texts))
    tried = (rules, rules.changed(**asked))
    return next((each for each in tried if run_scenario(scenario, each).status != "not_applicable"), None)


def uncached(rules: Rules) -> Rules:
    """A copy with empty caches, which would otherwise hide lines."""
    return replace(rules, side_bets=tuple(map(replace, rules.side_bets)))


def lines_run(action: Callable[[], object]) -> set[Line]:
    seen: set[Line] = set()

    def trace(frame: FrameType, event: str, _: object) -> Any:
        if event == "call" and "shoecert_engine" not in frame.f_code.co_filename:
            return None
        seen.add((frame.f_code.co_filename, frame.f_lineno))
        return trace

    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(None)
    return seen


def reaching(mutant: Mutant, by_line: dict[Line, list[int]], count: int) -> list[int]:
    """The cases that run the mutant's statement, in a seeded order, so that a kill comes early."""
    lines = range(mutant.statement.lineno, (mutant.statement.end_lineno or 0) + 1)
    found = {case for line in lines for case in by_line[mutant.module.__file__, line]}
    chosen = sorted(range(count) if mutant.name in RULE_TABLES else found)
    Random(1).shuffle(chosen)
    return chosen


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--module", action="append", choices=MODULES, help="mutate only this one")
    parser.add_argument("--games", type=int, default=800, help="random games that class a survivor")
    parser.add_argument("--since", metavar="COMMIT", help="mutate only the lines that are newer than this")
    parser.add_argument("--unchanged", action="store_true", help="also list mutants that changed nothing")
    parser.add_argument(
        "--table-only", action="store_true", help="use only the scenarios that a table is given"
    )
    options = parser.parse_args()

    cases: list[Case] = []
    by_line: dict[Line, list[int]] = defaultdict(list)
    for scenario, rules in table_cases() if options.table_only else suite_cases():
        outcome = run_scenario(scenario, uncached(rules))
        if outcome.status == "failed":
            raise SystemExit(f"the suite must pass before it is measured: {outcome}")
        if outcome.status == "passed":
            for line in lines_run(partial(run_scenario, scenario, uncached(rules))):
                by_line[line].append(len(cases))
            cases.append((scenario, rules))
    for _, rules in cases:
        for known in (rules._offers, rules._amounts, rules._currencies):
            known.clear()
    games = [observe(seed) for seed in range(options.games)]
    for each in gc.get_objects():
        # An answer that the engine has cached would hide a mutant.
        if isinstance(each, dict) and type(each).__module__.startswith("shoecert_engine"):
            each.clear()

    def suite_fails(chosen: list[int]) -> bool:
        return any(run_scenario(*cases[case]).status == "failed" for case in chosen)

    def play_differs() -> bool:
        return any(observe(seed) != game for seed, game in enumerate(games))

    def fate_of(mutant: Mutant) -> str:
        chosen = reaching(mutant, by_line, len(cases))
        if is_noticed(mutant, partial(suite_fails, chosen[:FIRST_CASES])):
            return "killed"
        if not is_noticed(mutant, play_differs):
            return "unchanged"
        return "killed" if is_noticed(mutant, partial(suite_fails, chosen[FIRST_CASES:])) else "survived"

    gc.freeze()  # Or a collection in each child would copy the whole heap.
    total: Counter[str] = Counter()
    for name in options.module or MODULES:
        counts: Counter[str] = Counter()
        newer = lines_since(options.since, name) if options.since else None
        for mutant in mutants(name):
            if newer is not None and mutant.node.lineno not in newer:
                continue
            fate = fate_of(mutant)
            if fate == "survived" or (fate == "unchanged" and options.unchanged):
                print(f"  {fate} {mutant}", flush=True)
            counts[fate] += 1
        print(
            f"{name}: {counts['killed']} killed, {counts['survived']} survived, "
            f"{counts['unchanged']} unchanged",
            flush=True,
        )
        total += counts
    changing = total["killed"] + total["survived"]
    print(
        f"{total['killed']} of {changing} mutants that change behaviour are killed "
        f"({total['killed'] / changing:.1%}), by {len(cases)} scenario runs; "
        f"{total['unchanged']} more changed nothing in {options.games} random games"
    )
    return int(total["killed"] < TARGET * changing)


if __name__ == "__main__":
    sys.exit(main())
