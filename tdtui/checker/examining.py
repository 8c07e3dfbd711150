"""A program is run with probes, which make every update tell, and then perhaps as it is."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from tdtui.checker.judge import judge, readings_of
from tdtui.checker.reading import Reading
from tdtui.checker.record import Record, Store
from tdtui.checker.source import Source
from tdtui.checker.verdict import Finding, Verdict

BRIEF = 600  # updates
NUDGED = " (The check takes a little off each reward, to see where it goes.)"


class Examined(NamedTuple):
    record: Record
    readings: list[Reading]
    verdict: Verdict


def examine_runs(run: Callable[[str], Record], source: Source, algo: str | None) -> Examined:
    def examined(manner: str) -> Examined:
        record = run(manner)
        readings = readings_of(record, source, algo)
        return Examined(record, readings, judge(record, source, algo, readings))

    probed = examined("probed")
    if _is_too_brief(probed):
        probed = examined("prolonged")
    record, _, verdict = probed
    if record.out_of_time:
        return probed
    failures = [error for error in record.errors if error.probed and not error.hurried]
    is_stopped = verdict.reason or any(fault.name == "crash" for fault in verdict.faults)
    if any(error.was_learning or is_stopped for error in failures):
        return examined("plain")  # the probes may be what made it fail
    if record.targets or not any(map(_has_a_reward, verdict.faults)):
        return probed
    real = examined("plain").verdict.faults
    findings = [_with_real_rewards(finding, real) for finding in verdict.findings]
    return probed._replace(verdict=replace(verdict, findings=findings))


def _is_too_brief(examined: Examined) -> bool:
    record, readings, verdict = examined
    has_stored = bool(record.all_of(Store))
    seen = sum(len(reading.situations) for reading in readings)
    return has_stored and seen < BRIEF and not (verdict.faults or record.out_of_time)


def _has_a_reward(finding: Finding) -> bool:
    return finding.is_fault and finding.message.startswith("With R")


def _with_real_rewards(finding: Finding, real: list[Finding]) -> Finding:
    if not _has_a_reward(finding):
        return finding
    same = [each for each in real if each._replace(message=finding.message) == finding]
    if same and _has_a_reward(same[0]):
        return same[0]
    return finding._replace(message=finding.message + NUDGED)
