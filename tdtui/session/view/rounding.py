"""The numbers of one update, all to the same decimals, so that its arithmetic can be followed."""

from typing import NamedTuple

from tdtui.learning.update import Update

MOST_DECIMALS = 4


class Rounding(NamedTuple):
    decimals: int = 2
    scientific: bool = False

    @classmethod
    def of(cls, update: Update | None) -> "Rounding":
        """Small values get more decimals, and so does a small change."""
        if update is None:
            return cls()
        size, change = max(abs(update.old), abs(update.new)), abs(update.new - update.old)
        has_settled = change <= 1e-6 * size  # more decimals would not show it
        if has_settled:
            return cls()
        if size < 0.003:
            return cls(MOST_DECIMALS, scientific=True)
        if change < 0.005 and size < 10:
            return cls(MOST_DECIMALS)
        is_round = all(abs(x - round(x, 2)) < 1e-9 for x in (update.old, update.target, update.new))
        return cls(3 if (size < 1 or change < 0.01) and not is_round else 2)

    @property
    def unit(self) -> float:
        return 10.0**-self.decimals

    def rounded(self, value: float) -> float:
        return float(self.plain(value))

    def plain(self, value: float) -> str:
        tiny = 0 < abs(value) < self.unit / 2 and self.decimals == MOST_DECIMALS
        if abs(value) >= 1e6 or tiny or (self.scientific and 0 < abs(value) < 0.1):
            mantissa, _, exponent = f"{value:.2e}".partition("e")
            return f"{mantissa}e{int(exponent or 0)}"
        return f"{value:z.{self.decimals}f}"

    def signed(self, value: float) -> str:
        return f"+{self.plain(value)}" if self.rounded(value) > 0 else self.plain(value)

    def factor(self, value: float) -> str:
        """For after a sign."""
        return f"({self.plain(value)})" if self.rounded(value) < 0 else self.plain(value)

    def reward(self, value: float) -> str:
        whole = value == round(value) and abs(value) < 1e6
        return f"{value:z.0f}" if whole else self.plain(value)
