"""Which of a program's stores are its updates, and how its table may be laid out."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from typing import Any

from tdtui.checker.record import Part, Site, Step, Store
from tdtui.checker.situations import Layout

LEAST = 10  # stores from one place, to say anything about it


def layouts_of(part: Part, sites: dict[int, Site]) -> Iterator[Layout]:
    """The likeliest first."""
    updating = _updating_sites(part)
    has_steps = any(isinstance(event, Step) for event in part.events)
    for group in [each for phase in _phases(part, updating) for each in _groups(phase, sites)]:
        stores = [each for each in part.events if isinstance(each, Store) and each.site in group]
        predicts = _predicts(part, group, stores, sites[stores[0].site].table)
        uses = Counter(store.table for store in stores)
        switches = sum(one.table != other.table for one, other in pairwise(stores))
        is_by_turns = len(uses) > 1 and switches < min(uses.values()) / 2
        owners = {(store.table, sites[store.site].function) for store in stores}
        are_apart = len(owners) == len(uses) > 2
        if (is_by_turns or are_apart) and len({function for _, function in owners}) > 1:
            continue  # they are separate learners, and no coin chooses between them
        plain = Layout(group, predicts)
        ways = [plain]
        if len(uses) == 2 and not predicts and switches > 4:
            ways.insert(0, plain._replace(tables=tuple(uses)))
        firsts = tuple(dict.fromkeys(store.state[0] for store in stores if len(store.state) > 1))
        if len(uses) == 1 and len(firsts) == 2 and not predicts:
            ways.append(plain._replace(tables=firsts, stacked=True))
        yield from ways
        if has_steps:
            yield from (way._replace(in_order=True) for way in ways)


def _phases(part: Part, updating: set[int]) -> list[set[int]]:
    """Loops that run one after another are separate learners, even if they share a table."""
    times: dict[int, list[int]] = defaultdict(list)
    for time, event in enumerate(part.events):
        if isinstance(event, Store) and event.site in updating:
            times[event.site].append(time)
    phases: list[set[int]] = []
    busy_until = -1
    for site, own in times.items():
        if not phases or (own[0] > busy_until and len(own) >= LEAST):
            phases.append(set())
        phases[-1].add(site)
        busy_until = max(busy_until, own[-1])
    return phases


def _groups(updating: set[int], sites: dict[int, Site]) -> list[frozenset[int]]:
    """Of the sites that may make up one learner: all, or those of one table, or of one function."""
    classes = {sites[site].function.rpartition(".")[0] for site in updating} - {""}
    groups: dict[object, set[int]] = defaultdict(set)
    for kinship in (lambda _: "all", attrgetter("table"), attrgetter("function")):
        for site in sorted(updating):
            owner = sites[site].function.rpartition(".")[0] if len(classes) > 1 else ""
            groups[kinship, kinship(sites[site]), owner].add(site)
    return list(dict.fromkeys(map(frozenset, groups.values())))


def _updating_sites(part: Part) -> set[int]:
    """Those that keep changing a table of estimates, rather than of counts, chances or scores."""
    by_site: dict[int, list[Store]] = defaultdict(list)
    blends: Counter[int] = Counter()  # stores that were worked out from the entry's old value
    recalled: Counter[int] = Counter()  # or that found there what the last one had left
    revisits: Counter[int] = Counter()
    left: dict[tuple[Any, ...], float] = {}
    lately: list[Store] = []
    for store in part.events:
        if not isinstance(store, Store):
            lately = []
            continue
        lately = [*lately[-3:], store]
        old = _old(store)
        numbers = [x for each in lately for x in each.notes.values()]
        is_a_count = store.assigned - old == 1 and len(store.notes) < 6
        if len(numbers) < 2 or is_a_count:
            continue
        by_site[store.site].append(store)
        blends[store.site] += store.adds or old in numbers
        cell = store.table, store.state, store.column
        if cell in left:
            revisits[store.site] += 1
            was = math.trunc(left[cell]) if "int" in store.kind else left[cell]
            recalled[store.site] += math.isclose(old, was, rel_tol=1e-3, abs_tol=1e-6)
        left[cell] = store.assigned if math.isfinite(store.assigned) else 0.0

    lasting = {
        site
        for site, stores in by_site.items()
        if len(stores) >= LEAST
        and recalled[site] > 0.7 * revisits[site] > 0
        and _holds_estimates(stores)
        and not _is_a_score(stores)
        and len({(store.state, store.column) for store in stores}) > 1
        and len({round(store.assigned - _old(store), 9) for store in stores}) > 1
    }
    blending = {site for site in by_site if blends[site] > 0.9 * len(by_site[site])}
    chosen = lasting & blending or lasting
    tables = {store.table for site in chosen for store in by_site[site]}
    return chosen | {site for site in blending if by_site[site][-1].table in tables}


def _old(store: Store) -> float:
    return 0.0 if math.isnan(store.row[store.place]) else store.row[store.place]


def _holds_estimates(stores: list[Store]) -> bool:
    if "int" in stores[0].kind:  # then only by mistake
        return any(store.assigned % 1 for store in stores)
    values = {store.assigned for store in stores}
    return len(values) > (1 if any(x % 1 for x in values) else 5)


def _is_a_score(stores: list[Store]) -> bool:
    """As `returns[episode] += reward` is: it goes through its entries in order, and only once."""
    cells = [(store.table, store.state, store.column) for store in stores]
    changes = sum(one != other for one, other in pairwise(cells))
    return changes == len(set(cells)) - 1 and changes > 0


def _predicts(part: Part, sites: frozenset[int], stores: list[Store], name: str) -> bool:
    """Q has a column for each action. Failing that, go by its shape and its name."""
    pairs, action = set(), None
    for event in part.events:
        if isinstance(event, Step):
            action = event.action
        elif isinstance(event, Store) and event.site in sites and action is not None:
            pairs.add((action, event.column))
            action = None
    if len(pairs) == len(dict(pairs)) == len({column for _, column in pairs}) > 1:
        return False
    if all(len(store.row) == 1 for store in stores):
        return True
    name = name.rpartition(".")[2].lower().lstrip("_")
    if re.search(r"^q|_q|action", name):
        return False
    widths = {len(store.row) for store in stores[len(stores) // 2 :] if store.state}
    if len(widths) > 1 and not pairs:
        return False  # each state has its own number of actions
    return (
        bool(pairs)
        or all(not store.state for store in stores)
        or bool(re.match(r"[vu]|state", name) and len(stores[0].state) < 2)
    )
