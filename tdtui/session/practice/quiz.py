"""A round of practice: finding the next question in the run, and marking the answer."""

from itertools import cycle

from tdtui.arithmetic import calculate
from tdtui.errors import BadInput
from tdtui.session.practice import questions
from tdtui.session.practice.card import Card, Kind
from tdtui.session.practice.questions import can_work_out_target
from tdtui.session.session import Session
from tdtui.session.sources.learners import Learners
from tdtui.session.sources.source import Ability, Job
from tdtui.session.view.pseudocode import Stage

KINDS: tuple[Kind, ...] = ("target", "error", "new value", "chance")
NEARBY = 30  # steps that are tried one by one
SEARCHES, EPISODES_A_SEARCH = 4, 25  # for a stretch of the run where something is being learned


class Quiz:
    def __init__(self) -> None:
        self.card = Card()
        self._kinds, self._chances_asked = cycle(KINDS), 0

    def go_on(self, typed: str, session: Session) -> Job:
        """Mark the answer or, once that is done, ask the next question."""
        source, lane = session.source, session.view.lane
        assert isinstance(source, Learners)
        if self.card.question and self.card.typed is None:
            self.card = marked(self.card, typed)
            if self.card.typed is not None:
                source.finish_step()
            return
        self.card = Card(right=self.card.right, tried=self.card.tried)
        session.view.cursor = None
        for _ in range(2 * len(KINDS)):
            yield from self._ask(next(self._kinds), source, lane)
            if self.card.question:
                return
        self.card = self.card._replace(
            comment="Nothing is being learned, so there is nothing to ask."
        )

    def _ask(self, kind: Kind, source: Learners, lane: int) -> Job:
        source.finish_step()
        if kind == "chance":
            self._ask_for_a_chance(source, lane)
            return
        can_rewind = Ability.REWIND in source.abilities
        for _ in range(SEARCHES):
            for _ in range(NEARBY if can_rewind else 10 * NEARBY):
                source.go_to_line(lane, Stage.BEGUN)
                told = source.part_way.steps[lane] if source.part_way else None
                if told and questions.is_worth_asking(kind, told):
                    given = Stage.COIN if can_work_out_target(told) else Stage.TARGET
                    source.go_to_line(lane, given)
                    question = questions.about_update(kind, told, source.world)
                    self.card = self.card._replace(question=question)
                    return
                source.finish_step()
                if kind == "target" and told and told.update and not can_work_out_target(told):
                    return
                yield
            episodes = source.timeline.runs[lane].episodes + EPISODES_A_SEARCH
            yield from source.until(lane, error=1e-3, episodes=episodes)
            if can_rewind:
                yield from source.go_to(source.step - 1)

    def _ask_for_a_chance(self, source: Learners, lane: int) -> None:
        run = source.timeline.runs[lane]
        if run.method.predicts or run.settings.is_softmax or not run.world.live[run.state]:
            return
        q, epsilon = run.agent.Q[run.state].copy(), run.agent.exploration.at(run.state)
        if question := questions.about_chance(
            run.world, run.state, q, epsilon, self._chances_asked
        ):
            self.card = self.card._replace(question=question)
            self._chances_asked += 1


def marked(card: Card, typed: str) -> Card:
    question = card.question
    assert question
    if typed.strip() == "?":
        return card._replace(typed="?", comment="", tried=card.tried + 1)
    try:
        value = calculate(typed)
    except BadInput as error:
        return card._replace(comment=f"To answer, {error}. To be shown, type ?")
    if question.kind == "chance" and value > 1:
        value /= 100  # it was meant as a percentage

    reach = 1.001 * question.tolerance
    miss = min(abs(value - answer) for answer in question.answers)
    near = [
        mistake
        for mistake in question.mistakes
        if abs(value - mistake.value) <= reach and abs(mistake.value - question.answers[0]) > reach
    ]
    nearest = min(near, key=lambda mistake: round(abs(value - mistake.value), 9), default=None)
    is_right = miss <= reach and (nearest is None or miss <= abs(value - nearest.value))
    comment = nearest.why if nearest and not is_right else ""
    return Card(question, typed, is_right, comment, card.right + is_right, card.tried + 1)
