import zlib

import numpy as np
from hypothesis import strategies as st

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.terminal_style import TerminalStyle
from tdtui.learning.choosing import find_method
from tdtui.session.playback.snapshot import take_snapshot
from tdtui.settings import Settings
from tdtui.ui.keys import Keys
from tdtui.ui.panels.dashboard import Chrome, draw_dashboard
from tdtui.ui.panels.world.board import Camera
from tdtui.worlds.reader import read_world
from tdtui.worlds.world import Definition


def toml_world(text):
    return read_world(Definition("toml", "test", text))


def grid(rows, rules=""):
    return toml_world(f'map = """\n{rows.replace("/", chr(10))}\n"""\n{rules}')


def mdp(*transitions, start="A"):
    """Each transition is (from, action, to, reward) or has a probability as well."""
    lines = ",".join(
        f'{{from="{s}", action="{a}", to="{to}", reward={r}, probability={p[0] if p else 1}}}'
        for s, a, to, r, *p in transitions
    )
    return toml_world(f'transitions=[{lines}]\nstart="{start}"\nterminal=["end"]')


def agent_for(algo, states=4, actions=2, **settings):
    """An agent to feed transitions to by hand, with α 0.5 and γ 0.9 unless told otherwise."""
    moves = [(s, a, (s + 1) % states, 0) for s in range(states) for a in range(actions)]
    settings = Settings(alpha=0.5, gamma=0.9).changed(settings)
    agent = find_method(algo).agent(mdp(*moves, start=0), settings)
    agent.begin_run()
    for part in agent.parts:
        part.make_room(200)
    return agent


def set_row(agent, state, values):
    for table in ("Q", "Q1", "Q2"):
        if hasattr(agent, table):
            getattr(agent, table)[state][:] = values
    agent.V[state] = max(values)


def feed(agent, steps, ending="terminated", last_action=0):
    """One episode of (state, action, reward, next state). Each A′ is the action that follows."""
    updates = []
    for i, step in enumerate(steps):
        last = i == len(steps) - 1
        agent.next_action = last_action if last else steps[i + 1][1]
        flags = last and ending == "terminated", last and ending == "truncated"
        updates.append(agent.learn(*step, *flags))
    if ending:
        agent.end_episode()
    return updates


def run_of(session):
    return session.source.timeline.runs[session.view.lane]


def finish(job):
    for _ in job:
        pass


def digest(*arrays):
    """One number that stands for many, to nine decimals."""
    return zlib.crc32((np.concatenate([np.ravel(a) for a in arrays]).round(9) + 0.0).tobytes())


def assert_same_state(one, other):
    assert one.keys() == other.keys()
    for path in one:
        np.testing.assert_array_equal(one[path], other[path], err_msg=path)


@st.composite
def grids(draw):
    """Small slippery grids of any tiles."""
    height, width = draw(st.integers(1, 4)), draw(st.integers(2, 5))
    cells = draw(st.lists(st.sampled_from("....S#GHC"), min_size=20, max_size=20))
    cells[draw(st.integers(0, height * width - 1))] = "S"
    rows = "/".join("".join(cells[r * width :][:width]) for r in range(height))
    wind = draw(st.lists(st.integers(-1, 2), min_size=width, max_size=width))
    gusts, reward = draw(st.sampled_from(["true", "false"])), draw(st.sampled_from([-1, 0, 0.3]))
    return grid(rows, f"slip=0.25\nwind={wind}\ngusts={gusts}\nstep_reward={reward}")


@st.composite
def mdps(draw, noisy=False):
    """Small MDPs whose states have different numbers of actions."""
    names = ["A", "B", "C"][: draw(st.integers(1, 3))]
    lines = []
    for state in names:
        for action in range(draw(st.integers(1, 3))):
            for chance in [0.25, 0.75] if not lines else draw(st.sampled_from([[1], [0.5, 0.5]])):
                to, reward = draw(st.sampled_from([*names, "end"])), draw(st.integers(-2, 1))
                lines.append(
                    f'{{from="{state}", action={action}, to="{to}", probability={chance}, '
                    f"reward={reward}, reward_sd={0.5 * noisy}}}"
                )
    return toml_world(f'start="A"\nterminal=["end"]\ntransitions=[{",".join(lines)}]')


def screen_of(session, size=(80, 24), terminal=None):
    """The text of the simulator's screen, with no application around it."""
    canvas = Canvas(*size, terminal or TerminalStyle())
    chrome = Chrome(playing=False, notice="", advice="", footer=[], keys=Keys())
    snapshot = take_snapshot(session, (size[1], size[0]))
    draw_dashboard(canvas, snapshot, chrome, [Camera() for _ in snapshot.lanes])
    return str(canvas)
