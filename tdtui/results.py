"""What the Python interface returns: results that are brief in print, and draw themselves."""

from dataclasses import replace
from io import BytesIO

from tdtui.drawing.numbers import percent
from tdtui.experiments import result, solution

NOTEBOOK_DPI = 90


class Result(result.Result):
    def __repr__(self) -> str:
        late = self.late_mean("return")
        return (
            f"<Result of {self.method.title} on {self.world.name}: runs {self.runs:,}, episodes "
            f"{self.episodes:,}, seed {self.settings.seed}; late return {late:.4g}>"
        )

    def _repr_png_(self) -> bytes:
        """The curves, and the policy over the values. A notebook asks for this."""
        from tdtui.drawing.image import write_image
        from tdtui.experiments.curves import learning_curves

        asked = list(self.mean) if len(self.mean) > 2 else []  # more than return and length
        chart = replace(learning_curves([self], asked), learned=self.table())
        if not self.method.predicts:  # or the curve would seem to contradict the values
            chart = replace(chart, title=f"{chart.title}, with the cost of exploring")
        write_image(file := BytesIO(), chart, "png", NOTEBOOK_DPI)
        return file.getvalue()


class Solution(solution.Solution):
    def __repr__(self) -> str:
        return (
            f"<Solution of {self.world.name}: {self.table().title}; "
            f"start_value {self.start_value:.6g}>"
        )

    def _repr_png_(self) -> bytes:
        from tdtui.drawing.policy_image import write_policies

        title, board = self.world.name, self.world.board
        if board and board.slip:  # which explains arrows that turn away from danger
            title += f", where {percent(board.slip)} of moves slip"
        write_policies(file := BytesIO(), [self.table()], title, "png", NOTEBOOK_DPI)
        return file.getvalue()
