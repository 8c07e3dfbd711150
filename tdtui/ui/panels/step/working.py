"""The arithmetic of one update. Each line comes in several lengths, the fullest first."""

import math
from typing import NamedTuple

from tdtui.drawing.canvas import Phrase
from tdtui.learning.catalog import NextValue
from tdtui.learning.parts.returns import LastVisits
from tdtui.learning.parts.traces import Traces
from tdtui.session.view.explanation import Explanation
from tdtui.session.view.pseudocode import Stage
from tdtui.session.view.rounding import Rounding

SHORT_FORMULAS = {
    NextValue.EXPECTED: ["R + γ·Σ chance·Q", "R + γ·Σ π·Q"],
    NextValue.JUDGED: ["R + γ·Q₂(Q₁'s pick)", "R + γ·Q₂(pick)"],
    NextValue.JUDGED_MEAN: ["R + γ·Σ chance·Q₂", "R + γ·Σ π₁·Q₂"],
}
EQUALS = " = ", "dim"


class Working(NamedTuple):
    name: Phrase
    sign: str
    formulas: list[str]
    sums: list[Phrase]  # the formula with its numbers
    result: Phrase
    meaning: str
    is_shown: bool

    def whole(self) -> list[list[Phrase]]:
        if not self.is_shown:
            return self.only_formula()
        ending = [EQUALS, self.result]
        lines = [[*line, EQUALS, *self.sums, *ending] for line in self.only_formula() if self.sums]
        if self.sums:
            lines.append([*self.beginning, *self.sums, *ending])
        lines += [[*line, *ending] for line in self.only_formula()]
        return [*lines, [*self.beginning, self.result]]

    def only_formula(self) -> list[list[Phrase]]:
        return [[*self.beginning, (formula, "dim")] for formula in self.formulas]

    def only_numbers(self) -> list[list[Phrase]]:
        """For the row under its formula."""
        if not self.is_shown:
            return [[]]
        indent, ending = (" " * 6, ""), [EQUALS, self.result]
        if not self.sums:
            return [[indent, *ending]]
        numbers = [EQUALS, *self.sums, *ending]
        return [[indent, *numbers], numbers, [indent, *ending]]

    @property
    def beginning(self) -> list[Phrase]:
        return [self.name, (f" {self.sign} ", "dim")]


def working_of(told: Explanation, spell_error: str = "δ") -> tuple[Working, Working, Working]:
    """Of the target, the error and the new value."""
    update, rounding = told.update, Rounding.of(told.update)
    assert update
    table = told.estimate.partition("(")[0]
    old, target = rounding.plain(update.old), rounding.plain(update.target)
    thing = "state" if told.method.predicts else "move"
    traced = told.method.has(Traces)
    share = f"{update.alpha:.4g}·{update.trace:.3g}" if traced else f"{update.alpha:.4g}"
    factors = "α·z·δ" if traced else "α·δ"
    if told.chances:
        share, factors = f"{share}·{update.rho:.3g}", "α·ρ·δ"
    return (
        Working(
            name=("target", "target"),
            sign="=",
            formulas=_target_formulas(told),
            sums=_target_sums(told, rounding),
            result=(target, "target bold"),
            meaning=f"what the {thing} now seems worth",
            is_shown=told.shows(Stage.TARGET),
        ),
        Working(
            name=(spell_error.ljust(6), "error"),
            sign="=",
            formulas=[f"target − {told.estimate}", f"target − {table}"],
            sums=[(target, "target"), (f" − {rounding.factor(update.old)}", "")],
            result=(rounding.signed(update.error), "error bold"),
            meaning="the surprise, or TD error",
            is_shown=told.shows(Stage.ERROR),
        ),
        Working(
            name=(table.ljust(6), "change"),
            sign="←",
            formulas=[f"{table} + {factors}"],
            sums=[(f"{old} + {share}·", ""), (rounding.factor(update.error), "error")],
            result=(rounding.plain(update.new), "changed"),
            meaning=f"a share {factors.removesuffix('·δ')} of the way to the target",
            is_shown=told.shows(Stage.UPDATE),
        ),
    )


def _target_formulas(told: Explanation) -> list[str]:
    method = told.method
    formulas = [method.target_formula]
    if method.waits_for_the_end:
        formulas.append("the return")
    elif method.has(LastVisits):
        formulas.append(f"rewards + γⁿ·{method.leans_on.value[0]}")
    elif method.leans_on in SHORT_FORMULAS:
        formulas += SHORT_FORMULAS[method.leans_on]
    return [told.as_tossed(formula) for formula in formulas]


def _target_sums(told: Explanation, rounding: Rounding) -> list[Phrase]:
    update = told.update
    assert update
    if math.isnan(update.next_value) or (told.method.waits_for_the_end and told.move.terminated):
        return []
    discount = told.gamma**update.rewards
    earned = told.move.reward
    if update.rewards > 1:
        earned = round(update.target - discount * update.next_value, 9)
    onward = "0" if told.move.terminated else rounding.factor(update.next_value)
    return [(rounding.reward(earned), "reward"), (f" + {discount:.4g}·", ""), (onward, "target")]
