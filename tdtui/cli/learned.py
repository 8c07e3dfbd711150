"""What a training has learned, and how good that is."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from tdtui.background import Report, interruptibly
from tdtui.cli.output import print_table, say
from tdtui.errors import BadInput
from tdtui.experiments.result import Result
from tdtui.planning.given_policy import chances_of
from tdtui.worlds.world import QUICK_STATES

if TYPE_CHECKING:
    from tdtui.planning.score import Score

MOST_ROWS = 20


def scores_of(result: Result, progress: Callable[[str], None]) -> "dict[str, Score]":
    """The exact ones that can soon be had, by what they are of."""
    world, settings = result.world, result.settings
    scores: dict[str, Score] = {}
    if world.model is None or world.states > QUICK_STATES:
        return scores

    def work(report: Report) -> None:
        from tdtui.planning.score import best_score, greedy_chances, score_of

        problem = settings.gamma, settings.max_steps, report
        if result.method.predicts:
            pi = chances_of(settings.policy, world, settings.gamma)
            scores["this policy"] = score_of(world, pi, *problem)
        else:
            pi = greedy_chances(world, result.learned)
            scores["greedy policy"] = score_of(world, pi, *problem)
            scores["optimal policy"] = best_score(world, *problem)

    with suppress(BadInput):  # the world has no finite answer
        interruptibly(work, progress)
    return scores


def print_learned(result: Result, scores: "dict[str, Score]") -> None:
    from tdtui.cli.policies import print_policy

    predicts = result.method.predicts
    of_runs = f", from the mean table of {result.runs:,} runs" if result.runs > 1 else ""
    say()
    say(f"What it learned{of_runs}", "bold")
    print_policy(result.table(), "policy" if predicts else "greedy actions", MOST_ROWS)
    say()
    if scores:
        _print_scores(result, scores)
    if greedy := result.greedy:
        runs = f" in each of {result.runs:,} runs" if result.runs > 1 else ""
        cut = f", {greedy['truncated']:,} cut short" if greedy["truncated"] else ""
        say(
            f"{greedy['episodes']:,} {'more' if predicts else 'greedy'} episodes{runs}: return "
            f"{greedy['return']:.4g}, sd {greedy['sd']:.3g}, {greedy['length']:,.1f} steps{cut}",
            "bold",
        )
    elif not (scores or predicts):
        say("To see what the greedy policy scores, add --evaluate 1000.", "dim")


def _print_scores(result: Result, scores: "dict[str, Score]") -> None:
    model, gamma = result.world.model, result.settings.gamma
    assert model
    header = ["an episode, on average (exact)", "return", "steps"]
    rows = [[name, _spelt(score.total), _spelt(score.steps)] for name, score in scores.items()]
    if gamma < 1:
        header.append(f"value at γ {gamma:g}")
        for row, score in zip(rows, scores.values(), strict=True):
            row.append(_spelt(score.value))
    print_table(header, rows)
    if result.method.predicts:
        estimate = float(result.v[model.starts] @ model.start_probability)
        say(f"Its estimate of the start's value is {_spelt(estimate)}.")
    else:
        say(_remark(result, scores["greedy policy"], scores.get("optimal policy")))


def _remark(result: Result, greedy: "Score", best: "Score | None") -> str:
    if math.isinf(greedy.steps):
        return "The greedy policy can walk in a circle for ever: try more episodes, or a lower α."
    if best and not math.isclose(greedy.value, best.value, rel_tol=0.02):
        return (
            "The greedy policy is not yet the best. Where two actions' values are close, luck "
            "decides between them: try more episodes, with a lower α or one such as 1/n**0.7."
        )
    if greedy.total > result.late_mean("return"):
        return "While learning it earned less than this, because it was also exploring."
    return ""


def _spelt(number: float) -> str:
    if math.isinf(number):
        return "-∞" if number < 0 else "∞"
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number + 0.0:.4g}"
