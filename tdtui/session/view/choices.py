"""How the user is looking at a run. It is saved too, but changes nothing that is learned."""

from dataclasses import dataclass


@dataclass
class View:
    layer: str = "policy"
    speed: float | None = 50  # steps a second; None is as fast as can be
    truth: bool = False
    driving: bool = False
    lane: int = 0  # the learner that keys and panels are about
    cursor: int | None = None  # the state being inspected
    pseudocode: bool = False
    other_rules: bool = False
    lesson: str = ""  # its name
    lesson_file: str = ""  # its text, unless it is built in
    scene: int = 0
    answered: bool = False  # the scene's question

    @property
    def needs_truth(self) -> bool:
        return self.truth or self.layer in ("exact", "error")
