"""From the record of a program's run to the verdict on it.

A *part* of the record is what one learner did. A *site* is a place in the code that stores into a
table. A *situation* is one update, with all that it could depend on. A *reading* is one learner's
situations, with the formula that they follow.

1. `reading` finds the stores that are updates, and pairs each with its step and with S′.
2. `fitting` finds the formula, right or mistaken, that gives them all.
3. `rule`, `endings`, `episodes`, `exploring` and `bookkeeping` each find the faults in their field.
4. If nothing could be read, `obstacles` says why.
"""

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
from tdtui.checker.fitting import ONE, WORLDS_REWARD, best_fit
from tdtui.checker.mistakes import RIGHT_FORM, STALE
from tdtui.checker.reading import Reading, read
from tdtui.checker.record import Error, Part, Record, Site
from tdtui.checker.situations import Layout
from tdtui.checker.source import Source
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
    overall = [episodes.only_one(part, source) for part in record.parts]
    overall += [episodes.forgetting(readings), bookkeeping.whole_rows(record, source)]
    overall.append(bookkeeping.shared_rows(record, source))
    findings = list(filter(None, overall))
    unread = []
    for reading in readings:
        own = findings_of(reading, wanted)
        if reading.fit or any(finding.is_fault for finding in own):
            learner = _learner(reading, wanted)
            learners.setdefault((learner.algo, learner.place), learner)
            findings += own
        else:
            unread.append(reading)

    theirs = [error for error in record.errors if obstacles.is_theirs(error, record, source)]
    if not (learners or findings):
        return _with_nothing_read(record, source, unread, theirs)
    never_learned = all(reading.given for reading in readings) and not source.is_a_notebook
    fatal = [
        e for e in theirs if e.was_learning or e.called or (never_learned and e is record.errors[0])
    ]
    findings += [obstacles.crash(error, source) for error in fatal[:1]]
    if not any(finding.is_fault for finding in findings):  # or it may be said twice
        findings += islice(mixups.about_mixups(source, "sarsa" in algos), 1)
    places = {learner.place for learner in learners.values()}
    doubts = [obstacles.cut_short(record, source)]
    if not wanted:
        doubts.append(obstacles.part_not_run(record, source, readings))
        doubts.append(obstacles.update_passed_over(record, source, readings))
    for reading in unread:
        place, size = reading.place_of(), len(reading.situations)
        read_there = [len(r.situations) for r in readings if r.fit and r.place_of() == place]
        if size > obstacles.WORTH_A_MENTION and (place not in places or size > sum(read_there)):
            why = obstacles.why_unread(reading)
            if obstacles.is_another_method(reading):
                findings.append(Finding("unchecked-part", why, is_fault=False))
            else:
                doubts.append(f"Only a part of it could be read, and that is right. {why}")
    if not wanted:
        findings += obstacles.never_ran(record, source)
    distinct: dict[tuple[str, object], Finding] = {}
    for finding in sorted(findings, key=_order):
        distinct.setdefault((finding.name, finding.place), finding)
    doubts += [endings.why_in_doubt(each, findings) for each in readings if each.fit and each.moves]
    if not any(part.choosing for part in record.parts):
        doubts += [exploring.why_all_at_random(each) for each in readings if each.fit]
    has_faults = any(finding.is_fault for finding in findings)
    reason = "" if has_faults else next(filter(None, doubts), "")
    return Verdict(list(learners.values()), list(distinct.values()), reason, _how(readings))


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
        findings += endings.with_no_formula(reading)
        has_our_settings = reading.is_a_target or {"alpha", "gamma"} <= reading.given.keys()
        has_a_yardstick = has_our_settings and (wanted or reading.is_a_target)
        if not findings and has_a_yardstick and reading.is_one_step:
            findings += filter(None, [rule.unexplained(reading, wanted or "q-learning")])
        return findings
    findings += rule.about_the_rule(reading, rule.algo_of(reading, wanted), wanted)
    if reading.fit.theory.why != STALE:  # which never looks at a terminal state
        findings += endings.about_endings(reading)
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
