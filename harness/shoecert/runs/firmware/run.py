"""Runs the firmware scenarios on a shoe, or on the emulator."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from shoecert.core.events import Ask, Emit
from shoecert.core.result import Input
from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.shoe_input import ShoeSource, describe_shoe
from shoecert.runs.feature_copies import take_features
from shoecert.runs.kind import Finished
from shoecert.scenarios.features import built_in_firmware_features
from shoecert.scenarios.firmware.selection import plan, select
from shoecert_drivers.journal import JournalWriter
from shoecert_drivers.shoes.protocols import ShoeProtocol, load_protocol, protocol_names
from shoecert_drivers.shoes.sources import is_live
from shoecert_engine.errors import InputError

from .judging import FirmwareRun, judge_firmware
from .operators import CountingShoe, EmulatedOperator, Operator, PromptedOperator
from .session import Session

EMULATOR = "emulator"
_EMULATED = Input(role="operator", name="played by the emulator", transport="in process", declared="emulator")
_PROMPTED = Input(role="operator", name="prompted", transport="terminal")


def run_firmware(
    folder: EvidenceFolder,
    shoe: ShoeSource,
    features: Sequence[Path] = (),
    tags: str | None = None,
    faults: Sequence[str] = (),
    *,
    emit: Emit,
    ask: Ask | None,
) -> Finished:
    """With no `ask`, nobody is there to draw cards through a real shoe."""
    protocol = _protocol(shoe, faults)
    paths = features or built_in_firmware_features()
    select(paths, tags)  # So that a fault is reported in the user's file, and not in its copy.
    copies = [take_features(folder, path).absolute() for path in paths]
    planned = plan(select(copies, tags), protocol)
    with ExitStack() as stack:
        emulator = None
        if shoe.source == EMULATOR:
            emulator = stack.enter_context(CountingShoe(protocol, "auto", faults=faults))
            shoe = replace(shoe, source=emulator.source, declared="emulator", options=protocol.options)
        path = folder.new_input("firmware.journal")
        listener = stack.enter_context(shoe.listener(protocol))
        header = listener.metadata(shoe.declared or "undeclared")
        journal = listener.journal = stack.enter_context(JournalWriter.create(path, header))
        capture = describe_shoe(shoe, path, folder)
        operator: Operator | None = None
        if emulator:
            operator = EmulatedOperator(listener, emulator)
        elif ask:
            operator = PromptedOperator(listener, protocol, emit, ask)
        if operator:
            Session(planned, protocol, listener, operator, journal, path, emit).run()
        listener.finish("the scenarios ended")
    run = FirmwareRun(
        features=[_stored(folder, copy) for copy in copies],
        tags=tags,
        shoe=capture,
        operator=(_EMULATED if emulator else _PROMPTED) if operator else None,
        faults=list(faults),
    )
    return Finished(run, judge_firmware(run, folder.path, folder.findings_file))


def _protocol(shoe: ShoeSource, faults: Sequence[str]) -> ShoeProtocol:
    if not shoe.protocol:
        raise InputError(f"--shoe needs --protocol: one of {', '.join(protocol_names())}")
    if shoe.source == EMULATOR:
        if shoe.declared == "hardware":
            raise InputError("the emulator cannot be declared hardware: leave out --declare")
        own_tags = {"map": EMULATOR} if shoe.protocol.lower() == "rfid" else {}
        return load_protocol(shoe.protocol, {**own_tags, **shoe.options})
    if faults:
        raise InputError("--fault is for the emulator: use --shoe emulator, or leave it out")
    if not is_live(shoe.source) and Path(shoe.source).exists():
        raise InputError(
            f"{shoe.source} is a file, and the firmware scenarios need a shoe to draw from: "
            "name its port, or check a capture with shoecert shoe test"
        )
    return load_protocol(shoe.protocol, shoe.options)


def _stored(folder: EvidenceFolder, path: Path) -> str:
    path = path.absolute()
    return path.relative_to(folder.path.absolute()).as_posix() if folder.kept else str(path)
