"""A run as a file: a zip of one JSON header and some NumPy arrays. It holds data only."""

import io
import shlex
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec
import numpy as np

from tdtui.errors import BadInput
from tdtui.learning.agent import Agent
from tdtui.learning.algorithms import ALGORITHMS
from tdtui.session.log import Log
from tdtui.session.session import Session, View
from tdtui.session.timeline import Timeline
from tdtui.settings import Settings
from tdtui.worlds.catalog import rebuild
from tdtui.worlds.world import Source, World

FORMAT = 1
MAX_BYTES = 2**31


class NeedsCode(BadInput):
    """The file is sound, but only the user may name code to run."""


class Label(msgspec.Struct):
    """Enough to list a run. Every format keeps this part as it is."""

    format: int
    title: str = ""


class Header(msgspec.Struct):
    world: Source
    settings: list[dict[str, Any]]  # of each learner, at the beginning
    log: Log
    step: int
    furthest: int
    scalars: list[dict[str, bool | int | float | None]]  # None stands for NaN or ∞
    samples: list[tuple[int, list[int]]]  # a step, and the length of each learner's sample
    view: View
    sweeps: tuple[str, int] | None


class Packed(NamedTuple):
    """A copy of the session, which can be written while the session goes on."""

    label: Label
    header: bytes
    arrays: dict[str, Any]


def pack(session: Session) -> Packed:
    timeline, sweeps = session.timeline, session.sweeps
    states = [run.captured() for run in timeline.unchanged]
    arrays = {
        f"{lane}/{path}": value
        for lane, state in enumerate(states)
        for path, value in state.items()
        if isinstance(value, np.ndarray)
    }
    arrays["samples"] = np.concatenate([s for each in timeline.samples.values() for s in each])
    header = Header(
        world=timeline.first_worlds[0].source,
        settings=[settings.as_dict() for settings in timeline.first_settings],
        log=timeline.log,
        step=timeline.step,
        furthest=timeline.furthest,
        scalars=[{k: v for k, v in s.items() if not isinstance(v, np.ndarray)} for s in states],
        samples=[(step, [len(s) for s in each]) for step, each in timeline.samples.items()],
        view=session.view,
        sweeps=(sweeps.name, sweeps.count) if sweeps else None,
    )
    learners = sweeps.title if sweeps else " vs ".join(run.agent.title for run in timeline.runs)
    title = f"{timeline.world.name} · {learners} · step {session.step:,}"
    return Packed(Label(FORMAT, title), msgspec.json.encode(header), arrays)


def write(file: IO[bytes], packed: Packed) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("label.json", msgspec.json.encode(packed.label))
        archive.writestr("header.json", packed.header)
        for name, array in packed.arrays.items():
            with archive.open(f"{name}.npy", "w") as entry:
                np.save(entry, array, allow_pickle=False)


def read_label(path: Path) -> Label:
    with _opened(path) as archive:
        return msgspec.json.decode(archive.read("label.json"), type=Label)


def read(path: Path, world: World | None = None, rules: Sequence[type[Agent]] = ()) -> Session:
    """A run that used other people's code needs that `world` or those `rules` again."""
    if (version := read_label(path).format) > FORMAT:
        raise BadInput(f"{path} was saved by a newer tdtui (format {version}); upgrade to open it")
    with _opened(path) as archive:
        header = msgspec.json.decode(archive.read("header.json"), type=Header)
        arrays = {
            name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
            for name in archive.namelist()
            if name.endswith(".npy")
        }
        return _session(header, arrays, world, rules)


def _session(
    header: Header, arrays: dict[str, Any], named: World | None, rules: Sequence[type[Agent]]
) -> Session:
    world = rebuild(header.world)
    settings = [Settings().changed(each) for each in header.settings]
    used = header.log.algorithms(settings)
    own = used - ALGORITHMS.keys()
    offered = {Path(rule.name).name: rule for rule in rules}
    world_missing = world.model is None and (named is None or named.source != world.source)
    if world_missing or any(Path(name).name not in offered for name in own):
        what = "world" if world_missing else "rule"
        raise NeedsCode(f"this run needs its {what} named again: {resume_command(world, used)}")
    # Each rule goes by the name that the save knows, wherever its file is now.
    renamed = [type("OwnRule", (offered[Path(name).name],), {"name": name}) for name in own]
    timeline = Timeline(named if named and not world.model else world, settings, [*rules, *renamed])
    timeline.log, timeline.furthest = header.log, header.furthest

    states: list[dict[str, Any]] = [
        {path: np.nan if value is None else value for path, value in scalars.items()}
        | {path.partition("/")[2]: a for path, a in arrays.items() if path.startswith(f"{lane}/")}
        for lane, scalars in enumerate(header.scalars)
    ]
    timeline.load(header.step, states)
    timeline.samples, start = {}, 0
    for step, lengths in header.samples:
        edges = start + np.cumsum([0, *lengths])
        timeline.samples[step] = [arrays["samples"][a:b] for a, b in pairwise(edges)]
        start = edges[-1]
    if not timeline.replayable:
        for run in timeline.runs:
            run.env.seed(run.env.random)
            run.restart_episode()

    session = Session(timeline, header.view)
    if not 0 <= session.run.state < timeline.world.states:
        raise ValueError("the agent is outside its world")
    if header.sweeps:
        session.switch(header.sweeps[0])
        for _ in session.go_to(header.sweeps[1]):
            pass
    return session


def resume_command(world: World, algorithms: set[str]) -> str:
    own = sorted(algorithms - ALGORITHMS.keys())
    rules = ["--race" if own[1:] else "--algo", ",".join(own)] if own else []
    return shlex.join(["tdtui", *[world.name] * (world.model is None), "--resume", *rules])


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with path.open("rb") as file, _as_damage(path), zipfile.ZipFile(file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise ValueError("too large")
            yield archive
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None


@contextmanager
def _as_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except NeedsCode:
        raise
    except Exception as error:
        raise BadInput(f"{path} is damaged, or is not a saved run; it was left as it is") from error
