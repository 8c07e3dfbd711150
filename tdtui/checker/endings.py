"""Findings about how episodes end: what the last step's update does, and whether there is one."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from tdtui.checker import wording
from tdtui.checker.fitting import Fit
from tdtui.checker.reading import Reading
from tdtui.checker.record import Pass, Store
from tdtui.checker.situations import Move, Situation, is_discrete
from tdtui.checker.verdict import Finding
from tdtui.inside.rewriting import REWARD

BOOTSTRAP = "After a terminal step nothing more is to be had, so the target is R alone."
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
DROPPED = (
    "Nothing is learned from an episode's last step: the loop ends after the move and before the "
    f"update. It needs its update like any other. {BOOTSTRAP}"
)
TOTAL = re.compile(r"total|sum|cum|episode", re.IGNORECASE)
TRUNCATION = (
    "An episode that is only cut short has not ended: the next state keeps its worth, so only "
    "`terminated` may drop it from the target."
)


class LastUpdate(NamedTuple):
    """What it counted S′ as, and with which reward."""

    worth: float
    reward: float


def last_update(reading: Reading, s: Situation) -> LastUpdate | None:
    """None if it is not an update toward any reward that we know of."""
    fit = reading.fit
    assert fit
    for reward, worth in product(_possible_rewards(fit, s), _possible_worths(reading, s)):
        if fit.gives(s, worth, reward):
            return LastUpdate(worth, reward)
    return next((LastUpdate(0.0, x) for x in s.fresh.values() if fit.gives(s, 0.0, x)), None)


def about_endings(reading: Reading) -> Iterator[Finding]:
    if reading.moves or reading.is_a_target:
        yield from _terminal_steps(reading)
        yield from _truncated_steps(reading)
        if reading.moves and reading.moves[0].step.terminated is None:
            yield from list(_dropped_last_steps(reading)) or _unseen_endings(reading)
    else:
        yield from list(_dropped_last_moves(reading)) or _unseen_endings(reading)


def with_no_formula(reading: Reading) -> Iterator[Finding]:
    if not reading.has_steps and not reading.is_a_target:
        yield from _dropped_last_moves(reading)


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


def _terminal_steps(reading: Reading) -> Iterator[Finding]:
    fit = reading.fit
    assert fit
    cap = hidden_limit(reading)
    ends = [s for s in reading.situations if s.move and s.step and s.step.terminated]
    ends = [s for s in ends if s.move and s.move.number != cap and not s.guessed]
    found = [(s, last_update(reading, s)) for s in ends]
    leaning = [(s, last) for s, last in found if last and last.worth]
    harmful = [(s, last) for s, last in leaning if s.step and not s.step.staged]
    visible = [(s, last) for s, last in harmful if abs(last.worth) > 0.02 * abs(last.reward)]
    if harmful:
        yield _bootstrap(reading, fit, *(visible or harmful)[0])
    elif leaning:
        place = reading.place_of_target(leaning[0][0], defined=False)
        yield Finding("terminal-bootstrap", HARMLESS_BOOTSTRAP, place, is_fault=False)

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


def is_skipped(reading: Reading, move: Move) -> bool:
    """Is its value left as it was, and not because it had already reached its target?"""
    s, fit = move.situation, reading.fit
    if s is None or fit is None:
        return s is None and move.set_to is None
    if s.new != s.old or math.isnan(fit.reward.of(s)):
        return False
    targets = product(_possible_worths(reading, s), _possible_rewards(fit, s))
    return not any(fit.gives(s, worth, reward) for worth, reward in targets)


def _possible_rewards(fit: Fit, s: Situation) -> list[float]:
    """Many programs put a reward of their own in place of the last one."""
    named = [x for text, x in s.fresh.items() if REWARD.search(text)]
    return [fit.reward.of(s), *([s.step.reward] if s.step and s.step.reward else []), *named]


def _possible_worths(reading: Reading, s: Situation) -> list[float]:
    assert reading.fit
    carried = [s.fresh[text] for text in sorted(reading.carriers & s.fresh.keys())]
    return [0.0, *carried, *reading.fit.worths(s)]


def hidden_limit(reading: Reading) -> int | None:
    """A world with one `done` may also use it for its limit on steps."""
    if reading.part.world.get("is_gymnasium") and reading.part.world.get("limit"):
        return None
    lengths = Counter(
        move.number for move in reading.moves if move.step.terminated and not move.step.staged
    )
    longest = max(lengths, default=0)
    return longest if longest >= 20 and (lengths[longest] > 2 or longest % 50 == 0) else None


def _truncated_steps(reading: Reading) -> Iterator[Finding]:
    fit, world = reading.fit, reading.part.world
    assert fit
    cuts_short = any(move.step.truncated and not move.step.staged for move in reading.moves)
    is_any_world = reading.given.get("own_world") is False and "world" not in reading.given
    may_have_a_limit = world.get("limit") or cuts_short or is_any_world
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
        if last.reward not in _possible_rewards(fit, s):
            continue
        example = f"{wording.facts(s, fit, last.reward)}: your target is R alone."
        if worths:
            example = wording.compared(s, fit, fit, 0.0, worths[0], last.reward)
        elif not (reading.carriers and s.old):  # S′ is unknown, and may well be worth 0
            continue
        why, place = TRUNCATION + excuse, reading.place_of(s)
        yield Finding("truncation-as-terminal", f"{example} {why}", place, is_fault, why)
        return


def _dropped_last_moves(reading: Reading) -> Iterator[Finding]:
    """With no `step` to go by: the loop moves the agent, and ends before the update."""
    tables = {s.store.table for s in reading.situations if s.store}
    events = [
        each
        for each in reading.part.events
        if isinstance(each, Pass) or (isinstance(each, Store) and each.table in tables)
    ]
    loops = Counter(
        one.loop
        for one, other in pairwise(events)
        if isinstance(one, Pass) and isinstance(other, Store)
    )
    for loop, learned in loops.most_common(1):
        own = [each for each in events if isinstance(each, Store) or each.loop == loop]
        dropped = [
            one
            for one, other in pairwise(own)
            if isinstance(one, Pass) and isinstance(other, Pass) and other.number == 1 < one.number
        ]
        if learned > 0.9 * len(reading.situations) and _are_real_ends(dropped):
            yield Finding("skipped-update", DROPPED, reading.source.place(*dropped[0][:2]))


def _dropped_last_steps(reading: Reading) -> Iterator[Finding]:
    """The same, where there is a `step`, but it does not say when an episode ends."""
    dropped = [m for m in reading.moves if m.next_action is None and is_skipped(reading, m)]
    if _are_real_ends(dropped):
        yield Finding("skipped-update", DROPPED, reading.place_of_step(dropped[0]))


def _are_real_ends(lasts: Sequence[Pass | Move]) -> bool:
    """At a limit on steps they would all be of one length."""
    return len({each.number for each in lasts}) > 2


def _unseen_endings(reading: Reading) -> Iterator[Finding]:
    """With no `step` to go by, a last update that leans on S′ is right only at a step limit."""
    fit = reading.fit
    assert fit
    leaning, length = [], 0
    for s in reading.situations[:-1]:
        length += 1
        if s.may_end:
            last = None if s.guessed or s.is_followed_by_a_store else last_update(reading, s)
            if last and last.worth:
                leaning.append((length, s, last))
            length = 0
    longest = max((length for length, _, _ in leaning), default=0)
    never_moves = len(leaning) > 10 and len({last.worth for _, _, last in leaning}) == 1
    early = [(s, last) for length, s, last in leaning if length < longest - 1 or never_moves]
    if len(early) <= 2 or all(fit.worth_used(s) is not None for s, _ in early):
        return
    s, last = early[0]
    if _stands_for_the_reward(reading, [last for _, last in early]):
        message = "A terminal state has a value that is not 0, which stands for the last reward."
        yield Finding("terminal-bootstrap", message, reading.place_of(s), False)
        return
    message = (
        f"An episode's last update counts {wording.number(last.worth)} for S′: its target is "
        f"{wording.number(last.reward + fit.gamma.of(s) * last.worth)}, and at a terminal state "
        f"the right one is {wording.number(last.reward)}. Either a terminal state's values are "
        "not 0, or the step into it is never learned from."
    )
    yield Finding("terminal-bootstrap", message, reading.place_of(s))


def _stands_for_the_reward(reading: Reading, lasts: list[LastUpdate]) -> bool:
    """Some books pay the last reward only as the terminal state's value."""
    fit = reading.fit
    assert fit
    usual = [fit.reward.of(s) for s in reading.situations if not s.may_end]
    low, high = min(usual, default=0) - 0.1, max(usual, default=0) + 0.1
    worths = {last.worth for last in lasts}
    is_set_apart = len(worths) <= 2 and reading.situations[0].old not in worths
    return fit.theory.algo == "td0" and is_set_apart and all(low <= x.reward <= high for x in lasts)
