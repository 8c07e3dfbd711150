"""Eligibility traces (chapter 12). Only those that are alive are kept, so a step costs little."""

from typing import Self

import numpy as np

from tdtui.arrays import Floats, Ints, resized
from tdtui.compiler.fields import in_range
from tdtui.learning.parts.part import Edit, Part
from tdtui.learning.parts.step_sizes import StepSize
from tdtui.learning.parts.tables import Table
from tdtui.settings import Settings
from tdtui.worlds.world import World

FADED = 1e-12  # a smaller trace is dropped


class Traces(Part):
    """For each i below `count`, the table's entry `entries[i]` has the trace `z[i]`."""

    settings = ("lambda", "traces")

    lambda_: float
    replacing: bool
    entries: Ints
    z: Floats
    places: Ints  # the i of each entry that has a trace
    count: int

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.entries, self.z = np.zeros(0, np.int32), np.zeros(0)
        self.places = np.zeros(max(world.states, world.pairs), np.int32)
        self.reset()

    @in_range
    def mark(self, entry: int) -> float:
        """z ← z + 1 for this entry, or z ← 1 if traces are replacing. Returns its z."""
        place = int(self.places[entry])
        if place >= self.count or self.entries[place] != entry:
            place = self.count
            self.count += 1
            self.entries[place], self.z[place] = entry, 0.0
        self.z[place] = 1.0 if self.replacing else self.z[place] + 1
        return float(self.z[place])

    @in_range
    def update(self, table: Table, step_size: StepSize, error: float, decay: float) -> None:
        """Every estimate moves by α δ z, and then z ← decay · z."""
        kept = 0
        for i in range(self.count):
            entry, z = self.entries[i], self.z[i]
            if z > FADED:
                table.values[entry] += step_size.latest(table, entry) * error * z
                self.entries[kept], self.z[kept], self.places[entry] = entry, z * decay, kept
                kept += 1
        self.count = kept

    def reset(self) -> None:
        self.count = 0

    end_episode = cut_short = reset

    def tune(self, settings: Settings) -> None:
        self.lambda_ = settings.lambda_
        self.replacing = settings.traces == "replacing"

    def follow(self, old: Self, edit: Edit) -> None:
        if not edit.resized:
            super().follow(old, edit)

    def make_room(self, steps: int) -> None:
        most = min(self.count + steps, len(self.places))
        if most > len(self.z):
            self.entries, self.z = resized(self.entries, most), resized(self.z, most)

    def trim(self) -> None:
        self.entries, self.z = resized(self.entries, self.count), resized(self.z, self.count)
