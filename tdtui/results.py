"""What the Python interface returns: results that are brief in print, and draw themselves."""

from dataclasses import replace
from io import BytesIO

from tdtui.experiments import result, solution

NOTEBOOK_DPI = 90


class Result(result.Result):
    def __repr__(self) -> str:
        late = self.late_mean("return")
        return (
            f"<Result of {self.method.title} on {self.world.name}: runs {self.runs:,}, episodes "
            f"{self.episodes:,}, seed {self.settings.seed}; the last tenth return {late:.4g}>"
        )

    def _repr_png_(self) -> bytes:
        """The curves, and the policy over the values. A notebook asks for this."""
        from tdtui.drawing.image import write_image
        from tdtui.experiments.curves import learning_curves

        asked = list(self.mean) if len(self.mean) > 2 else []  # the first two are always there
        chart = replace(learning_curves([self], asked), learned=self.table())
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

        write_policies(file := BytesIO(), [self.table()], self.world.name, "png", NOTEBOOK_DPI)
        return file.getvalue()
