"""From the record of a program's run to the verdict on it.

A *part* of the record is what one learner did. A *site* is a place in the code that stores into a
table. A *situation* is one update, with all that it could depend on. A *reading* is one learner's
situations, with the formula that they follow.

1. `reading` finds the stores that are updates, and pairs each with its step and with S′.
2. `fitting` finds the formula, right or mistaken, that gives them all.
3. `rule`, `endings`, `episodes`, `exploring`, `bookkeeping` and `mixups` each look for faults.
4. If nothing could be read, `obstacles` says why. If no fault was found, `doubts` may still object.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from tdtui.checker import (
    bookkeeping,
    endings,
    episodes,
    exploring,
    mixups,
    obstacles,
    rule,
    targets,
)
from tdtui.checker.claims import SIGNS
from tdtui.checker.doubts import doubts, parts_left_out
from tdtui.checker.fitting import ONE, WORLDS_REWARD, best_fit
from tdtui.checker.mistakes import FROM_ELSEWHERE, RIGHT_FORM, STALE
from tdtui.checker.reading import Reading, read
from tdtui.checker.record import Error, Part, Record, Site
from tdtui.checker.situations import Layout
from tdtui.checker.source import Source
from tdtui.checker.unmarked_endings import about_unmarked_endings
from tdtui.checker.verdict import Finding, Learner, Verdict


def readings_of(record: Record, source: Source, wanted: str | None) -> list[Reading]:
    if record.targets is None:
        readings = [each for part in record.parts for each in read(record, part, source, wanted)]
        # Where S is never advanced, S′ cannot be found, and a formula fits only by chance.
        return [
            replace(r, fit=None) if any(bookkeeping.state_left_behind(r)) else r for r in readings
        ]
    file, line, results = record.targets
    situations = targets.situations_of(results)
    fit = best_fit(situations, wanted)
    if fit and fit.form is RIGHT_FORM and (fit.alpha, fit.reward) != (ONE, WORLDS_REWARD):
        fit = None  # a target has no α, and only one R, so that formula fits by chance
    sites = {0: Site(file, line, "", "")}
    return [
        Reading(source, sites, Part(), Layout(frozenset()), situations, fit=fit, is_a_target=True)
    ]


def judge(record: Record, source: Source, wanted: str | None, readings: list[Reading]) -> Verdict:
    algos = [rule.algo_of(reading, wanted) if reading.fit else None for reading in readings]
    if wanted and wanted in algos:  # the file's other algorithms were not asked about
        readings = [
            reading for reading, algo in zip(readings, algos, strict=True) if algo == wanted
        ]
    learners: dict[tuple[str | None, object], Learner] = {}
    findings, unread = _about_the_whole(record, source, readings), []
    for reading in readings:
        own = findings_of(reading, wanted)
        if reading.fit or _has_faults(own):
            learner = _learner(reading, wanted)
            learners.setdefault((learner.algo, learner.place), learner)
            findings += own
        else:
            unread.append(reading)

    theirs = [error for error in record.errors if obstacles.is_theirs(error, record, source)]
    if not (learners or findings):
        return _with_nothing_read(record, source, unread, theirs)
    findings += islice(_crashes(record, source, readings, theirs), 1)
    if not _has_faults(findings):  # else a mix-up has been found by its effects
        findings += islice(mixups.about_mixups(source, "sarsa" in algos), 1)
    judged = [*(reading for reading in readings if reading.fit), *unread]
    findings += parts_left_out(record, source, judged, is_all=not wanted)
    reasons = (
        [] if _has_faults(findings) else doubts(record, source, judged, findings, is_all=not wanted)
    )
    reason = next(filter(None, reasons), "")
    return Verdict(list(learners.values()), _in_order(findings), reason, _how(readings))


def _in_order(findings: list[Finding]) -> list[Finding]:
    """Faults first, then by line, and each only once."""
    distinct: dict[tuple[str, object], Finding] = {}
    for finding in sorted(findings, key=_order):
        distinct.setdefault((finding.name, finding.place), finding)
    return list(distinct.values())


def _has_faults(findings: list[Finding]) -> bool:
    return any(finding.is_fault for finding in findings)


def _about_the_whole(record: Record, source: Source, readings: list[Reading]) -> list[Finding]:
    """What shows in no one learner's updates, and may be why none could be read."""
    found = [
        *(episodes.only_one(part, source) for part in record.parts),
        episodes.forgetting(readings),
        bookkeeping.whole_rows(record, source),
        bookkeeping.shared_rows(record, source),
    ]
    return [finding for finding in found if finding]


def _crashes(
    record: Record, source: Source, readings: list[Reading], own_errors: list[Error]
) -> Iterator[Finding]:
    """Not those that come after the learning, as in a plot."""
    learned_only_for_us = all(reading.given for reading in readings) and not source.is_a_notebook
    for error in own_errors:
        if (
            error.was_learning
            or error.called
            or (learned_only_for_us and error is record.errors[0])
        ):
            yield obstacles.crash(error, source)


def _with_nothing_read(
    record: Record, source: Source, unread: list[Reading], own_errors: list[Error]
) -> Verdict:
    """It is wrong only if an error of its own is what kept it from learning."""
    for error in own_errors:
        may_be_beside_the_point = not error.called and (unread or source.is_a_notebook)
        if error.was_learning or (error is record.errors[0] and not may_be_beside_the_point):
            return Verdict(findings=[obstacles.crash(error, source)])
    if stuck := obstacles.spinning(record, source):
        return Verdict(findings=[stuck])
    return Verdict(reason=obstacles.why_unchecked(record, source, unread))


def findings_of(reading: Reading, wanted: str | None) -> list[Finding]:
    findings = [] if reading.is_a_target else list(bookkeeping.about_the_loop(reading))
    findings += episodes.about_episodes(reading)
    if any(finding.name == "state-not-advanced" for finding in findings):
        return findings  # all else that it does follows from that
    if reading.fit is None:
        findings += about_unmarked_endings(reading)
        has_our_settings = reading.is_a_target or {"alpha", "gamma"} <= reading.given.keys()
        has_a_yardstick = has_our_settings and (wanted or reading.is_a_target)
        if not findings and has_a_yardstick and reading.is_one_step:
            findings += filter(None, [rule.unexplained(reading, wanted or "q-learning")])
        return findings
    findings += rule.about_the_rule(reading, rule.algo_of(reading, wanted), wanted)
    if reading.fit.theory.why not in (STALE, FROM_ELSEWHERE.why):  # they never look at S′
        findings += [*endings.about_endings(reading), *about_unmarked_endings(reading)]
    if not reading.is_a_target and not any(each.name == "integer-table" for each in findings):
        findings += exploring.about_exploring(reading)
    return findings


def _learner(reading: Reading, wanted: str | None) -> Learner:
    fit = reading.fit
    if fit is None:
        return Learner(None, place=reading.place_of())
    algo = rule.algo_of(reading, wanted)
    if reading.is_a_target:
        return Learner(algo, place=reading.place_of())
    return Learner(
        algo, reading.constant(fit.alpha), reading.constant(fit.gamma), reading.place_of()
    )


def _order(finding: Finding) -> tuple[object, ...]:
    place = finding.place
    return not finding.is_fault, (place.file, place.cell or 0, place.line) if place else ("", 0, 0)


def _how(readings: list[Reading]) -> str:
    if not readings:
        return ""
    first = readings[0]
    if first.is_a_target:
        return f"Its `target` function was tried on {len(first.situations):,} steps."
    updates = f"{sum(len(reading.situations) for reading in readings):,} updates"
    if not first.given:
        return f"It was watched through {updates} in the world that it sets up."
    given = ", ".join(f"{sign} {first.given[n]:g}" for n, sign in SIGNS.items() if n in first.given)
    world = "the world that it sets up" if first.given.get("own_world", True) else "a small grid"
    world = first.given.get("world", world)
    return (
        f"`{first.given['function']}` was called on {world}{f', with {given}' if given else ''}, "
        f"and watched through {updates}."
    )
