"""The simulator's own screen: what each key does."""

from functools import partial
from typing import Any

from textual import events

from tdtui.learning.catalog import METHODS
from tdtui.session.lessons import playing
from tdtui.session.session import Session
from tdtui.session.sources.source import Ability, Job
from tdtui.settings import draw_seed
from tdtui.ui.panels.world.cursor import Lanes, States, moved
from tdtui.ui.panels.world.layers import LAYERS
from tdtui.ui.screens.dashboard import Dashboard
from tdtui.ui.screens.key_screen import Handler

MENUS = (
    "go_to",
    "until",
    "algorithms",
    "settings",
    "worlds",
    "race",
    "lessons",
    "figures",
    "save",
    "open",
    "palette",
    "help",
    "glossary",
    "practice",
    "edit",
    "paint",
)


class MainScreen(Dashboard):
    def handlers(self) -> dict[str, Handler]:
        handlers: dict[str, Handler] = {
            digit: partial(self.player.do, partial(_numbered, index))
            for index, digit in enumerate("1234567890")
        }
        for name, keys in self.host.keys.of_action.items():
            handlers |= dict.fromkeys(keys, self.handler(name))
        return handlers

    def handler(self, name: str) -> Handler:
        return partial(self.open_menu, name) if name in MENUS else getattr(self, f"action_{name}")

    async def open_menu(self, name: str) -> None:
        if name == "until" and Ability.COMPARE in self.host.snapshot.abilities:
            self.player.pause_and(Session.until_it_differs)
            return

        if name == "algorithms":
            self.player.session.source.need(Ability.CHANGE)

        from tdtui.ui.screens.menus import Menus  # its widgets would slow the launch

        await self.player.caught_up()
        await self.open(getattr(Menus(self.host, self.handler), name)())

    def footer(self) -> list[tuple[str, str]]:
        view, key = self.host.snapshot.view, self.key_for
        speed = "max" if view.speed is None else f"{view.speed:,g}/s"
        playing = (key("play"), "Pause" if self.player.playing else "Play"), (key("step"), "Step")
        if Ability.COMPARE in self.host.snapshot.abilities:
            return [
                *playing,
                (key("until"), "To a wrong update"),
                (key("pseudocode"), "Picture" if view.pseudocode else "Code"),
                (key("episode"), "Episode"),
                (key("truth"), "Truth"),
                (f"{key('faster')}/{key('slower')}", speed),
                (key("layer"), "Layer"),
                (key("help"), "Help"),
                (key("quit"), "Quit"),
            ]
        return [
            *playing,
            *([(key("line"), "Line")] if view.pseudocode else []),
            (f"{key('faster')}/{key('slower')}", speed),
            (key("next_algorithm"), "Algorithm"),
            (key("pseudocode"), "Code"),
            (key("lessons"), "Lessons"),
            *([(key("back"), "Back")] if Ability.REWIND in self.host.snapshot.abilities else []),
            (key("worlds"), "World"),
            (key("practice"), "Practice"),
            (key("glossary"), "Glossary"),
            (key("layer"), "Layer"),
            (key("truth"), "Truth"),
            (key("settings"), "Settings"),
            (key("episode"), "Episode"),
            (key("until"), "Until"),
            (key("race"), "Race"),
            (key("drive"), "Drive"),
            (key("figures"), "Figures"),
            (key("edit"), "Edit"),
            (key("help"), "Help"),
            (key("quit"), "Quit"),
        ]

    def advice(self) -> str:
        if not self.host.snapshot.view.driving:
            return ""
        return (
            "You are driving: the arrows, or the numbers in the list of actions, choose each "
            f"move. Press {self.key_for('drive')} to hand back."
        )

    def action_line(self) -> None:
        def next_line(session: Session) -> None:
            session.next_line()
            session.view.pseudocode, session.view.other_rules = True, False

        self.player.pause_and(next_line)

    def action_pseudocode(self) -> None:
        def toggle(session: Session) -> None:
            if Ability.COMPARE not in session.source.abilities:
                session.source.need(Ability.LINES)
            session.view.pseudocode, session.view.other_rules = not session.view.pseudocode, False

        self.player.look(toggle)

    def action_other_rules(self) -> None:
        def toggle(session: Session) -> None:
            session.source.need(Ability.LINES)
            session.view.other_rules = not session.view.other_rules

        self.player.look(toggle)

    async def action_picture(self) -> None:
        from tdtui.ui.screens.picture import ask_where  # its widgets would slow the launch

        await self.player.caught_up()
        await self.open(ask_where(self.host, self.photograph()))

    def action_back(self) -> None:
        self.player.pause_and(lambda session: session.go_to(session.step - 1))

    def action_back_episode(self) -> None:
        self.player.pause_and(Session.back_an_episode)

    def action_restart(self) -> None:
        self.start_over({})

    def action_reseed(self) -> None:
        self.start_over({"seed": draw_seed()})

    def start_over(self, changes: dict[str, Any]) -> None:
        def restart(session: Session) -> Session:
            if playing.lesson_of(session) and not changes:
                return playing.begin_again(session)
            return session.started_over(changes)

        self.player.do(restart)

    def action_next_algorithm(self) -> None:
        def switch(session: Session) -> None:
            session.switch(session.able_to(Ability.CHANGE).next_offer(session.view.lane))

        self.player.do(switch)

    def action_drive(self) -> None:
        self.player.pause_and(Session.toggle_driving)

    async def action_layer(self) -> None:
        await self.player.caught_up()
        names = [name for name, layer in LAYERS.items() if layer.applies(self.host.snapshot.lane)]

        def next_layer(session: Session) -> None:
            now = names.index(session.view.layer) if session.view.layer in names else -1
            session.view.layer = names[(now + 1) % len(names)]

        self.player.look(next_layer)

    def action_left(self) -> None:
        self.point("left")

    def action_down(self) -> None:
        self.point("down")

    def action_up(self) -> None:
        self.point("up")

    def action_right(self) -> None:
        self.point("right")

    def point(self, direction: str) -> None:
        def move(session: Session) -> None:
            view = session.view
            if not view.driving:
                view.cursor = moved(session.source.world, session.focus, direction)
            elif not self.player.busy:
                session.drive(direction)

        self.player.look(move)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        things = self.painting.canvas.things_at(event.screen_x, event.screen_y)

        def inspect(session: Session) -> None:
            for thing in things:
                if isinstance(thing, Lanes):
                    session.view.lane = min(thing.lane, session.source.lane_count - 1)
                elif isinstance(thing, States):
                    state = thing.at(event.screen_x, event.screen_y)
                    session.view.cursor = None if state == session.view.cursor else state

        self.player.look(inspect)

    def action_next_lane(self) -> None:
        def turn(session: Session) -> None:
            session.view.lane = (session.view.lane + 1) % session.source.lane_count

        self.player.look(turn)

    def action_dismiss_top(self) -> None:
        def follow_the_agent(session: Session) -> None:
            session.view.cursor, session.view.other_rules = None, False

        self.player.stop_job_or(follow_the_agent)

    async def action_proceed(self) -> None:
        def proceed(session: Session) -> Job | None:
            return playing.go_on(session) if session.view.lesson else None

        view = self.host.snapshot.view
        if view.driving:
            await self.open_menu("moves")
        elif view.lesson:
            self.player.pause_and(proceed)

    def action_theme(self) -> None:
        self.host.next_theme()


def _numbered(index: int, session: Session) -> None:
    if session.view.driving:
        session.drive(index)
    else:
        session.switch(list(METHODS)[index])
