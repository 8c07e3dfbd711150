"""All that the screen needs at one moment, copied out of the running session."""

from dataclasses import dataclass, replace

from tdtui.session.lessons.playing import Page, page_of
from tdtui.session.session import Session
from tdtui.session.sources.source import Ability, Offer
from tdtui.session.view.choices import View
from tdtui.session.view.lane import Lane


@dataclass(frozen=True, eq=False)
class Snapshot:
    lanes: list[Lane]
    view: View
    step: int
    furthest: int
    unit: str
    abilities: set[Ability]
    offers: dict[str, Offer]
    remark: str
    best_return: float | None
    page: Page | None  # of a lesson

    @property
    def lane(self) -> Lane:
        return self.lanes[min(self.view.lane, len(self.lanes) - 1)]


def take_snapshot(session: Session, extent: tuple[int, int], solving: bool = True) -> Snapshot:
    """`extent` is how many rows and columns of a map the screen can show."""
    source, view = session.source, session.view
    if view.cursor is not None and view.cursor >= source.world.states:
        view.cursor = None
    lanes = source.lanes(view, extent, session.oracle)
    max_steps = max(lane.settings.max_steps for lane in lanes)
    best_return = session.oracle.best_return(source.world, max_steps) if solving else None
    session.oracle.cancel_others()
    return Snapshot(
        lanes=lanes,
        view=replace(view),
        step=source.step,
        furthest=source.furthest,
        unit=source.unit,
        abilities=source.abilities,
        offers=source.offers(),
        remark=source.remark,
        best_return=best_return,
        page=page_of(session),
    )
