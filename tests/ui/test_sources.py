"""The screen watches any source, and offers only what that source says it can do."""

import numpy as np
from simulator import simulator

from tdtui.session.saving import store
from tdtui.session.session import Session
from tdtui.session.sources.source import Source
from tdtui.session.view.cells import Cells, Tables
from tdtui.session.view.lane import Lane
from tdtui.settings import Settings
from tdtui.worlds.catalog import built_in


class Film(Source):
    """Five steps along the top of the cliff."""

    world, title, step = built_in("cliff"), "A film", 0

    def play(self, steps):
        self.step = min(self.step + 1, 5)
        return self.step < 5

    def state(self, lane):
        return self.step

    def finish_episode(self, lane):
        return self.go_to(5)

    def lanes(self, view, extent, oracle):
        q = np.full(self.world.pairs, float(self.step))
        tables = Tables(q, np.full(len(q), 0.25), np.ones(self.world.states, int), named={"Q": q})
        cells = Cells(self.world, tables, self.step, extent)
        about = self.title, "plays back", Settings(), [], ["alpha"]
        return [Lane(self.world, *about, self.step, cells, np.zeros(0), state=self.step)]


async def test_a_third_kind_of_source():
    async with simulator() as user:
        user.player.do(lambda _: Session(Film()))
        await user.press("n", "n")
        assert "cliff · A film" in user.text and "step 2" in user.text and "2.00" in user.text
        for key in "b1armBEc":
            await user.press(key)
            assert "A film" in "".join(user.text.splitlines()[-3:]), key
        await user.press("e", "v", "t")
        assert user.session.step == 5
    assert store.saved_runs() == []
