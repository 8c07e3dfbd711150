"""Findings about how episodes end: what the last step's update does, and whether there is one."""

import re
from collections.abc import Iterator

from tdtui.checker import wording
from tdtui.checker.fitting import Fit
from tdtui.checker.last_updates import (
    BOOTSTRAP,
    LastUpdate,
    hidden_limit,
    is_skipped,
    last_update,
    possible_rewards,
)
from tdtui.checker.reading import Reading
from tdtui.checker.record import Store
from tdtui.checker.situations import Move, Situation, is_discrete
from tdtui.checker.verdict import Finding
from tdtui.inside.rewriting import REWARD

Endings = list[tuple[Situation, LastUpdate | None]]  # the updates of terminal steps

HARMLESS_BOOTSTRAP = (
    "The target adds the value of S′ even after a terminal step. That does no harm while a "
    "terminal state's values stay 0. To be safe in any world, make the target R alone there."
)
SHARED_BIN = (
    "Its updates were right, but it adds the value of S′ even after a terminal step. That goes "
    "wrong as soon as a live state falls into the same bin as a terminal one, which a longer run "
    "may bring. Make the target R alone there, to be sure."
)
IN_ANY_WORLD = (
    "The book's pseudocode allows this only while a terminal state's values are 0, and they are "
    "not where it looks just like a live state, as in Blackjack."
)
TOTAL = re.compile(r"total|sum|cum|episode", re.IGNORECASE)
TRUNCATION = (
    "An episode that is only cut short has not ended: the next state keeps its worth, so only "
    "`terminated` may drop it from the target."
)


def about_endings(reading: Reading) -> Iterator[Finding]:
    cap = hidden_limit(reading)
    ends = [s for s in reading.situations if s.move and s.step and s.step.terminated]
    ends = [s for s in ends if s.move and s.move.number != cap and not s.guessed]
    found = [(s, last_update(reading, s)) for s in ends]
    yield from _next_value_at_the_end(reading, found)
    yield from _last_update_itself(reading, found)
    yield from _truncated_steps(reading)


def why_in_doubt(reading: Reading, findings: list[Finding]) -> str:
    """What it does at a real end may be wrong, and the check has not been able to tell."""
    ends = [move for move in reading.moves if move.step.terminated]
    cap = hidden_limit(reading)
    leans_on_it = any(finding.message == HARMLESS_BOOTSTRAP for finding in findings)
    if not ends:
        return ""
    if any(not move.step.staged and move.number != cap for move in ends):
        is_binned = reading.part.world.get("is_gymnasium") and not is_discrete(
            ends[0].step.observation
        )
        return SHARED_BIN if leans_on_it and is_binned else ""
    so_far = (
        f"Its updates are right in mid-episode, but it reached no terminal state in "
        f"{len(reading.moves):,} steps."
    )
    if not any(move.situation for move in ends):
        return f"{so_far} It seems to make no update there: make one, with R alone as its target."
    is_surely_0 = is_discrete(ends[0].step.observation) and not any(reading.situations[0].row)
    if is_surely_0 or not leans_on_it:
        return ""
    return (
        f"{so_far} It would add that state's value to the target, which is wrong unless that value "
        "is 0. Make the target R alone there, to be sure."
    )


def _next_value_at_the_end(reading: Reading, found: Endings) -> Iterator[Finding]:
    fit = reading.fit
    assert fit
    leaning = [(s, last) for s, last in found if last and last.worth]
    harmful = [(s, last) for s, last in leaning if s.step and not s.step.staged]
    zeroed = [s for s, last in found if last and not last.worth and s.step and not s.step.staged]
    if reading.is_in_our_world and zeroed:
        harmful = []  # it has zeroed the terminals of its own world, and cannot know all of ours
    visible = [(s, last) for s, last in harmful if abs(last.worth) > 0.02 * abs(last.reward)]
    if harmful:
        yield _bootstrap(reading, fit, *(visible or harmful)[0])
    elif leaning:
        place = reading.place_of_target(leaning[0][0], defined=False)
        yield Finding("terminal-bootstrap", HARMLESS_BOOTSTRAP, place, is_fault=False)


def _last_update_itself(reading: Reading, found: Endings) -> Iterator[Finding]:
    fit, cap = reading.fit, hidden_limit(reading)
    assert fit
    real = [move for move in reading.moves if move.step.terminated and not move.step.staged]
    skipped = [move for move in real if move.number != cap and is_skipped(reading, move)]
    outright = [move for move in real if _is_set_outright(move)]
    odd = [
        s for s, last in found if last is None and s.step and not s.step.staged and s.new != s.old
    ]
    paying = [move for move in real if move.step.reward]
    misled = [(s, last) for s, last in found if last and _has_the_wrong_reward(fit, s, last)]
    if len(skipped) > len(real) / 2 or len(set(skipped) & set(paying)) > max(2, 0.9 * len(paying)):
        skipped.sort(key=lambda move: not move.step.reward)
        move = skipped[0]
        paid = (
            ""
            if move.step.reward is None
            else f", whose reward of {wording.number(move.step.reward)}"
        )
        yield Finding(
            "skipped-update",
            f"Nothing is learned from an episode's last step{paid}{' is lost' if paid else ''}. "
            f"It needs its update like any other. {BOOTSTRAP}",
            reading.place_of(move.situation) if move.situation else reading.place_of_step(move),
        )
    elif outright:
        yield _set_outright(reading, [move.set_to for move in outright if move.set_to])
    elif len(misled) > 2:
        s, last = misled[0]
        message = (
            f"{wording.facts(s, fit, s.step and s.step.reward)}: your target is "
            f"{wording.number(last.reward)}. {BOOTSTRAP}"
        )
        yield Finding("update-arithmetic", message, reading.place_of(s))
    elif (
        len(odd) > 2
        and not reading.is_a_target
        and all(s.new in [*s.fresh.values(), s.step and s.step.reward] for s in odd)
    ):
        yield _set_outright(reading, [s.store for s in odd if s.store])
    elif len(odd) > 2 or (odd and reading.is_a_target):
        s = odd[0]
        old, yours, right = map(wording.number, (s.old, s.new, fit.new(s, 0.0)))
        message = (
            f"{wording.facts(s, fit)} and an old value of {old}: your new value is {yours}, "
            f"and the right one is {right}. {BOOTSTRAP}"
        )
        yield Finding("update-arithmetic", message, reading.place_of(s))


def _has_the_wrong_reward(fit: Fit, s: Situation, last: LastUpdate) -> bool:
    """Its last target is 0 though it has a reward in hand, or is the sum of all the rewards."""
    if (
        s.step is None
        or s.step.staged
        or not s.step.reward
        or fit.gives(s, last.worth, s.step.reward)
    ):
        return False
    rewards = {text: x for text, x in s.fresh.items() if REWARD.search(text)}
    used = [text for text, x in rewards.items() if fit.gives(s, last.worth, x)]
    if used:
        return all(map(TOTAL.search, used))
    is_wiped = any(
        s.step.reward == x for text, x in s.fresh.items() if "+" in text and "rew" in text
    )
    return not last.reward and is_wiped


def _is_set_outright(move: Move) -> bool:
    """In place of its update, or on top of it."""
    update = move.situation.store if move.situation else None
    if move.set_to is None or update is None:
        return move.set_to is not None
    is_the_same_entry = (update.state, update.column) == (move.set_to.state, move.set_to.column)
    return is_the_same_entry and not move.set_to.adds and move.set_to.assigned != update.assigned


def _set_outright(reading: Reading, stores: list[Store]) -> Finding:
    """That is harmless only where the same action in the same state always ends the episode."""
    updated = {
        (s.store.state, s.store.column) for s in reading.situations if s.store and not s.ends
    }
    harmed = [store for store in stores if (store.state, store.column) in updated]
    site = reading.sites[(harmed or stores)[0].site]
    message = "At an episode's end the value is set outright, and not moved α of the way to R. "
    if harmed:
        message += "The same action there does not always end it, so what was learned is wiped out."
    else:
        message += "That works only where the last step always pays the same."
    place = reading.source.place(site.file, site.line)
    return Finding("update-arithmetic", message, place, is_fault=bool(harmed))


def _bootstrap(reading: Reading, fit: Fit, s: Situation, last: LastUpdate) -> Finding:
    example = wording.compared(s, fit, fit, last.worth, 0.0, last.reward)
    cause = "Here the terminal state's value is not 0, and your target adds it."
    if reading.is_a_target:
        cause = IN_ANY_WORLD
    why = f"{BOOTSTRAP} {cause}"
    place = reading.place_of(s) if reading.is_a_target else reading.place_of_target(s, False)
    return Finding("terminal-bootstrap", f"{example} {why}", place, why=why)


def _truncated_steps(reading: Reading) -> Iterator[Finding]:
    fit, world = reading.fit, reading.part.world
    assert fit
    cuts_short = any(move.step.truncated and not move.step.staged for move in reading.moves)
    may_have_a_limit = world.get("limit") or cuts_short or reading.is_in_our_world
    is_fault = reading.is_a_target or bool(world.get("tells_apart") and may_have_a_limit)
    excuse = "" if is_fault else " That does no harm in a world with no limit on steps."
    if not is_fault and not world.get("tells_apart"):
        excuse = " The old `done` does not tell the two apart, so this is no fault of yours."
    for s in reading.situations:
        if s.step is None or not s.step.truncated or s.step.terminated or s.guessed:
            continue
        last = last_update(reading, s)
        worths = fit.worths(s) or [s.fresh[text] for text in reading.carriers & s.fresh.keys()]
        if last is None or last.worth or any(fit.gives(s, x, last.reward) for x in worths):
            continue
        if last.reward not in possible_rewards(fit, s):
            continue
        example = f"{wording.facts(s, fit, last.reward)}: your target is R alone."
        if worths:
            example = wording.compared(s, fit, fit, 0.0, worths[0], last.reward)
        elif not (reading.carriers and s.old):  # S′ is unknown, and may well be worth 0
            continue
        why, place = TRUNCATION + excuse, reading.place_of(s)
        yield Finding("truncation-as-terminal", f"{example} {why}", place, is_fault, why)
        return
