"""What a saved run has learned, with no screen. The save is never changed."""

import argparse
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any

from tdtui.accepting import read_count
from tdtui.cli.arguments import Parser, env_args, listed
from tdtui.cli.exports import Exports
from tdtui.cli.output import print_json, say
from tdtui.cli.progress import working
from tdtui.errors import BadInput
from tdtui.experiments.learned import Learned
from tdtui.learning.choosing import find_method
from tdtui.session.history.recorded_run import RecordedRun
from tdtui.session.history.timeline import PATIENCE, Timeline
from tdtui.session.saving import store
from tdtui.session.saving.named_code import NamedCode, NeedsCode, environment_named
from tdtui.session.saving.opening import open_run, open_to_look
from tdtui.session.session import Session
from tdtui.session.sources.planning import Planning
from tdtui.settings import differences


def parser() -> Parser:
    parser = Parser("show", __doc__)
    parser.add_argument(
        "run", metavar="RUN", nargs="?", default="", help="a name or a file (the latest)"
    )
    parser.add_argument(
        "--step", metavar="N", help="replay to an earlier step, or run on to a later"
    )
    parser.add_argument("--csv", metavar="FILE", help="also write the values")
    parser.add_argument("--plot", metavar="FILE", help="also write a picture, .png or .svg")
    code = parser.add_argument_group("to run on with code that a save does not hold")
    code.add_argument("--algo", type=listed, default=[], metavar="A.py,B.py", help="your own rules")
    code.add_argument("--world", default="", metavar="ID", help="its Gymnasium id")
    code.add_argument("--env-arg", action="append", default=[], metavar="NAME=VALUE")
    return parser


def run(args: argparse.Namespace) -> None:
    path = store.find_save(args.run)
    with Exports(args, path) as exports, working() as progress:
        session = _at_step(path, args, progress)
        source, timeline = session.source, session.source.timeline
        assert timeline
        exports.callback(timeline.world.close)
        phrases = differences([run.settings for run in timeline.runs])
        tables = [_learned(*each) for each in zip(timeline.runs, phrases, strict=True)]
        if isinstance(source, Planning) and args.step is None:
            tables.append(_planned(source))
        seed = timeline.runs[0].settings.seed
        title = f"{timeline.world.name} at step {timeline.step:,}, seed {seed}"
        progress("writing")
        origin = {"world": timeline.world.name, "step": timeline.step, "seed": seed}
        exports.write_tables(tables, title, origin)
    if args.json:
        print_json(_as_json(timeline, tables))
        return

    from tdtui.cli.policies import print_policy

    say(title, "bold")
    say(f"saved as {path.stem}", "dim")
    for learned in tables:
        say()
        say(learned.title, "bold")
        print_policy(learned, "likeliest actions" if learned.q is None else "best actions")


def _at_step(path: Path, args: argparse.Namespace, progress: Callable[[float], None]) -> Session:
    session = open_to_look(path)
    timeline = session.source.timeline
    assert timeline
    if args.step is None:
        for _ in session.opening or ():
            session.source.hurry()
        return session
    step = read_count("the step", args.step)
    if not timeline.replayable and step < timeline.step:
        raise BadInput("this run uses code that cannot be replayed, so it has no earlier steps")
    if not timeline.replayable and step > timeline.step:
        rules = [find_method(name) for name in args.algo]
        try:
            session = open_run(
                path, NamedCode(rules, [], environment_named(args.world), env_args(args))
            )
        except NeedsCode as error:
            raise BadInput(f"to run on, give its code with --algo or --world ({error})") from None
    assert session.source.timeline
    _seek(session.source.timeline, step, progress)
    return session


def _seek(timeline: Timeline, step: int, progress: Callable[[float], None]) -> None:
    started, first = monotonic(), timeline.step
    for _ in timeline.seek(step):
        if monotonic() > started + PATIENCE:
            timeline.hurry()
        if step > first:
            progress((timeline.step - first) / (step - first))


def _learned(run: RecordedRun, phrases: list[str]) -> Learned:
    world, agent, algo = run.world, run.agent, run.settings.algo
    title = ", ".join([run.method.title, *phrases, f"{run.episodes:,} episodes"])
    if run.method.predicts:
        likeliest = world.is_largest(agent.fixed_policy.chances)
        return Learned(world, algo, title, agent.V.values, None, likeliest)
    return Learned.from_q(world, algo, title, agent.Q.values)


def _planned(source: Planning) -> Learned:
    sweep, title = source.sweep, f"{source.title}, {source.step:,} sweeps"
    return Learned(source.world, source.planner.name, title, sweep.v, sweep.q, sweep.pi > 0)


def _as_json(timeline: Timeline, tables: list[Learned]) -> dict[str, Any]:
    def values(learned: Learned) -> dict[str, Any]:
        return {"v": learned.v} if learned.q is None else {"q": learned.world.split(learned.q)}

    learners = [
        {"algo": learned.algo, "episodes": run.episodes, **values(learned)}
        for run, learned in zip(timeline.runs, tables, strict=False)
    ]
    data = {"world": timeline.world.name, "step": timeline.step, "learners": learners}
    for planned in tables[len(learners) :]:
        data["planner"] = {"algo": planned.algo, "v": planned.v, **values(planned)}
    return data | timeline.world.labels()
