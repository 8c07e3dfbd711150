"""Why is nothing happening? Right behaviour can look like a hang or a bug."""

from typing import NamedTuple

from tdtui.planning.paths import Path
from tdtui.session.history.recorded_run import RecordedRun


class Hint(NamedTuple):
    text: str
    fleeting: bool = False  # it may be gone in a few steps, so it would flicker at speed


def hint_for(run: RecordedRun, path: Path | None) -> Hint | None:
    world, agent = run.world, run.agent
    if not run.recorder.rewarded and run.steps >= 40:
        return Hint(
            "No reward has been found yet, so there is nothing to pass back from state to state: "
            "press {key:faster} to speed up, or {key:until} to run until the goal."
        )
    if run.length > max(2000, 10 * world.pairs):
        if run.method.predicts:
            why = "the fixed policy is slow to find an end: press {key:episode} to finish it"
        elif agent.gamma < 1:
            why = "with γ below 1, hiding can look better than a risky goal: "
            why += "press {key:settings} and raise γ"
        else:
            why = (
                "the agent keeps missing the end: press {key:settings} and raise ε or set max steps"
            )
        return Hint(f"This episode is very long, because {why}.")
    certain = world.deterministic
    if certain and path and path.ending == "circle" and run.episodes >= max(100, world.states):
        return Hint(
            "The greedy policy walks in a circle, because with a constant α the values hover "
            "and never settle: play on, or press {key:settings} and lower α.",
            fleeting=True,
        )
    return None
