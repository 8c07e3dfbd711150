"""Why a program could not be judged, and whether that is its own doing."""

import re
from collections import Counter

from tdtui.checker import claims
from tdtui.checker.launching import TIME_LIMIT
from tdtui.checker.reading import Reading
from tdtui.checker.record import Error, Record, Step, Store
from tdtui.checker.source import Source
from tdtui.checker.verdict import Finding
from tdtui.inside.pace import ENOUGH
from tdtui.inside.spy import MOST_DRAWS

WORTH_A_MENTION = 200  # updates of a learner that could not be read, beside one that could

# These can come of the way that we run it, or of another version of a package.
NOT_THEIRS = {
    "ImportError",
    "ModuleNotFoundError",
    "FileNotFoundError",
    "PermissionError",
    "OSError",
}
NOT_THEIRS |= {
    "EOFError",
    "SystemExit",
    "CannotCall",
    "OutOfTime",
    "Endless",
    "MemoryError",
    "RecursionError",
}
FOREIGN = re.compile(
    r"StandIn|'Bar'|'Target'|Meadow|module '|'(\w*Env|TimeLimit|OrderEnforcing|DataFrame)' object"
)
OTHER_VERSION = re.compile(r"0-dimensional|with a sequence|keyword argument|deprecat|was removed")
ARGUMENTS = re.compile(r"\bargv\b|\bargs\b|environ")
PYTHON_2 = re.compile(r"Missing parentheses in call|'(xrange|raw_input|unicode)'|iteritems|has_key")
BOOTSTRAPS = re.compile(r"\b(r|R|\w*rew\w*) *\+")
PYTHON = "Install it beside tdtui, or add --python with a Python that has it."


def is_theirs(error: Error, record: Record, source: Source) -> bool:
    """Only if it could not come of how we run the code, or of another version of a package."""
    place = source.place(error.file, error.line)
    if _miscalls_before_an_update(error, record, source):
        return True
    if error.is_a_retry and error.kind != "NameError":
        return False
    if error.hurried or place is None or error.kind in NOT_THEIRS or error.module != "builtins":
        return error.called == "target" and error.kind == "TypeError"
    if any(form.search(error.message) for form in (FOREIGN, PYTHON_2, OTHER_VERSION)):
        return False
    if error.kind in ("SyntaxError", "IndentationError", "TabError", "NotImplementedError"):
        return error.called in ("", "train", "target")
    if error.kind in ("NameError", "UnboundLocalError"):  # it may follow from an earlier one
        return error is record.errors[0] and (error.was_learning or not record.missing)
    if error.called not in ("", "train", "target"):  # our world or our arguments may not suit it
        return False
    if error.was_learning or error.called == "target":
        return True
    is_a_slip = error.kind in ("IndexError", "ZeroDivisionError") or "unhashable" in error.message
    is_a_slip |= error.kind == "TypeError" and bool(claims.ALPHA_TIMES.search(place.code))
    return is_a_slip and not record.missing and not ARGUMENTS.search(place.code)


def _miscalls_before_an_update(error: Error, record: Record, source: Source) -> bool:
    """It gives its own function too many arguments or too few, and so an update never runs."""
    miscalled = re.match(r"(\w+)\(\) (missing|takes) \d", error.message)
    if not (miscalled and error.line) or source.is_a_notebook:
        return False
    is_own = any(f"def {miscalled[1]}(" in line for line in source.lines_of(error.file))
    return is_own and any(0 <= site.line - error.line < 15 for site in record.unheard)


def crash(error: Error, source: Source, is_fault: bool = True) -> Finding:
    message = f"{error.kind}: {error.message}".removesuffix(": ")
    return Finding("crash", message, source.place(error.file, error.line), is_fault)


def spinning(record: Record, source: Source) -> Finding | None:
    endless = [error.line or 0 for error in record.errors[:1] if error.kind == "Endless"]
    draws = record.parts[0].draws
    if not (endless and len(draws) >= MOST_DRAWS - 1 and abs(draws[-1].line - endless[0]) < 10):
        return None
    message = (
        "This loop chooses an action again and again, and never takes a step, so it cannot end. "
        "Are the step and the update indented into it?"
    )
    return Finding("unknown", message, source.place(*draws[-1][:2]))


def update_passed_over(record: Record, source: Source, readings: list[Reading]) -> str:
    """It looks like a TD update and ran often, but its stores did not behave like one's."""
    read = {site for reading in readings for site in reading.layout.sites}
    for number, count in Counter(store.site for store in record.all_of(Store)).items():
        place = source.place(*record.sites[number][:2])
        code = place.code if place and number not in read and count > WORTH_A_MENTION else ""
        if BOOTSTRAPS.search(code) and claims.ALPHA_TIMES.search(code):
            return (
                f"The update at {place} (`{code}`) does not find the values that it left. Does "
                "something else change its table, or make it anew?"
            )
    return ""


def why_unchecked(record: Record, source: Source, unread: list[Reading]) -> str:
    """What stopped us, and the least change that would help."""
    if record.out_of_time:
        stopped = [source.place(e.file, e.line) for e in record.errors if e.kind == "OutOfTime"]
        where = f" at {stopped[0]} (`{stopped[0].code}`)" if stopped and stopped[0] else ""
        return (
            f"It was stopped after {TIME_LIMIT} seconds{where}, before enough of its learning had "
            "been seen. Does it ever finish? If so, leave out the slow work that comes first."
        )
    if unread and len(unread[0].situations) + unread[0].extra_updates > 30:
        return why_unread(unread[0])
    stores = record.all_of(Store)
    if record.missing and (record.errors or not stores):
        return f"It imports {record.missing[0]}, which is not installed here. {PYTHON}"
    for error in [error for error in record.errors if not error.hurried][:1]:
        return why_stopped(error, source)
    if not record.has_ended:
        return "It ended Python before the check was over. With --python, name Python 3.8 or later."
    if unread:
        return "It makes too few updates to tell the rules apart. Let it train for more episodes."
    if len(stores) > ENOUGH // 4 and not any(store.assigned for store in stores):
        return (
            f"All its values were still 0 after {len(stores):,} updates, which tells no rule from "
            "another. For the check, let it explore more, or use a smaller world."
        )
    if passed_over := update_passed_over(record, source, unread):
        return passed_over
    worked_out = [(each.table, each.state, each.column) for each in stores if len(each.notes) > 3]
    if len(set(worked_out)) > max(30, 0.9 * len(worked_out)):
        return (
            "It hardly ever comes to a state twice, so its values tell no rule from another. For "
            "the check, use a smaller world or coarser states."
        )
    if record.all_of(Step):
        return (
            "It takes steps, but no update of a table was seen. Write the update as an assignment "
            "to one entry, such as Q[s][a] += alpha * error."
        )
    return (
        "Nothing in it learns when it is run, and it has no function that takes an `env` and "
        "trains on it. Add a few lines that make the world and call your training loop."
    )


def why_unread(reading: Reading) -> str:
    place = reading.place_of()
    update = f"The update at {place} (`{place.code}`)" if place else "Its update"
    if not reading.is_one_step:
        return (
            f"{update} runs several times in a step, as with planning, traces or replay. The "
            "checker knows the one-step rules: turn those off to have the rest checked."
        )
    worths = [max(s.next_q) for s in reading.situations if s.next_q]
    if len(worths) > 100 and sum(map(bool, worths)) < 10:
        return (
            f"{update} nearly always found 0 as the best value in S′, which tells no rule from "
            "another. For the check, start the table at -100, or let it try every action."
        )
    return (
        f"{update} follows no one-step rule or mistake that the checker knows. It may be another "
        "method, such as Monte Carlo. If not, look for any rounding, clipping or bonus in it, and "
        "take that out for the check."
    )


def why_stopped(error: Error, source: Source) -> str:
    place = source.place(error.file, error.line)
    where = f" at {place} (`{place.code}`)" if place else ""
    never_calls = f"The file never calls `{error.called}`"
    if error.kind == "CannotCall":
        return f"{never_calls}, and {error.message}. Give it a default, or call it."
    if error.kind == "Endless":
        return f"It was stopped{where}: {error.message}. Does it ever finish?"
    advice = "Mend that line, or add --python with the Python in which it runs."
    if PYTHON_2.search(error.message):
        advice = "It is written for Python 2: update that line."
    elif place and ARGUMENTS.search(place.code):
        advice = "Give it its arguments, as in --args='4 0'."
    elif error.kind in ("EOFError", "SystemExit"):
        advice = (
            "A check gives it no input, so give that a default. If it takes arguments, add --args."
        )
    elif error.called:
        advice = f"{never_calls}, so it was tried on a small grid: add a call with your own world."
    return f"It stopped{where} with {error.kind}: {error.message.rstrip('.')}. {advice}"
