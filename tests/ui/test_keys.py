import re
from itertools import takewhile
from pathlib import Path

import gymnasium as gym
import pytest
from simulator import simulator

import tdtui
from tdtui.errors import BadInput
from tdtui.learning.catalog import METHODS
from tdtui.session.saving import store
from tdtui.ui.config import config_path, read_config
from tdtui.ui.keys import ACTIONS
from tdtui.worlds.catalog import find_world
from tdtui.worlds.names import BUILT_IN


def status(user):
    return " ".join(user.text.splitlines()[0].split())


@pytest.mark.parametrize("size", [(60, 16), (80, 24), (200, 60)])
async def test_the_first_screen(size):
    async with simulator(size=size) as user:
        assert re.fullmatch("cliff · Q-learning α 0.5.* episode 1 step 0 paused", status(user))
        for part in (
            "TD error",
            "in (3,0)",
            "Reward",
            "@",
            "G",
            "seed 1",
            "? Help",
            "q Quit",
        ):
            assert part in user.text
        if size[1] > 16:
            await user.see("best -13")


async def test_a_step_is_explained_with_its_numbers():
    async with simulator() as user:
        await user.press(*"nnn")
        for line in [
            "This update · fell",
            "(3,0) ── right ─▶ (3,0)",
            "R -100",
            "target = R + γ·max Q(S′,a)",
            "= -100 + 1·0.00 = -100.00",
            "δ      = target − Q = -100.00 − 0.00 = -100.00",
            "0.00 + 0.5·(-100.00) = -50.00",
            "δ = -100.00",
            "✗",
            "The agent fell, and starts again. Going right from (3,0) turned out 100.00",
        ]:
            assert line in user.text
        assert re.search(r"@ ↑ up +0.00 .* 92.5%", user.text)
        assert re.search(r"→ right +-50.00 +2.5%", user.text)
        await user.press("d")
        assert re.search(r"Expected Sarsa +mean +-0.03 +-100.03", user.text)  # of 0, 0, −.5, −.5
        await user.press("escape")
        assert "This update" in user.text


async def test_episodes_and_rewinding_show_what_train_learns():
    lengths = tdtui.train("cliff", episodes=2, seed=1).mean["length"].astype(int)
    async with simulator() as user:
        await user.see("best -13")
        await user.press("e", "e")
        assert status(user).endswith(f"episode 3 step {lengths.sum():,} paused")
        await user.see("stuck")  # the greedy policy goes in circles, so far
        screen = user.text
        await user.press("b")
        assert f"episode 2 step {lengths.sum() - 1:,}" in status(user)
        assert "Rewound" in user.text
        await user.press("B")
        assert user.session.step == lengths[0]
        await user.enter("g", f"{lengths.sum():,}")
        await user.see(lambda: user.text == screen)


async def test_play_pause_and_speeds():
    async with simulator() as user:
        await user.press(*"-------")
        assert "+/- 1/s" in user.text
        await user.press(*"+" * 14, "space")
        assert "+/- max" in user.text and "playing" in status(user)
        await user.see(lambda: user.session.step > 100_000)
        await user.press("space")
        assert status(user).endswith(f"step {user.session.step:,} paused")


async def test_switching_algorithm_keeps_the_run_and_marks_the_place():
    async with simulator() as user:
        await user.press(*"eee")
        q = user.run.agent.Q.values.copy()
        for key, algorithm in zip("123456789", METHODS.values(), strict=False):
            await user.press(key)
            assert f"· {algorithm.title} " in status(user)
            assert ("Q-values" in user.text) != algorithm.predicts == ("╭─ Values" in user.text)
        await user.press("3", "a", "e")
        assert re.search("Q₁[─ ]+Q₂", user.text) and "┊" in user.text
        await user.press("B")
        assert (user.run.agent.Q.values == q).all()
        await user.enter("A", "watkins")
        assert user.run.settings.algo == "q-lambda"


async def test_settings_change_while_it_runs_and_bad_ones_lose_nothing():
    async with simulator() as user:
        await user.press(*"nn", "space")
        await user.enter("s", "nan")
        assert "alpha must be a number above 0 and at most 1, not 'nan'" in user.text
        await user.press("ctrl+u", *"0.25", "down", *"0.9", "tab", *"0", "enter")
        agent = user.run.agent
        assert (agent.step_size.size, agent.gamma, agent.exploration.level) == (0.25, 0.9, 0)
        assert user.session.step >= 2 and user.player.playing


async def test_starting_over_puts_the_old_run_away_safely():
    async with simulator() as user:
        await user.press("1", "e")
        steps = user.session.step
        await user.press("r")
        assert (user.session.step, user.run.settings.algo, user.run.settings.seed) == (
            0,
            "sarsa",
            1,
        )
        await user.see(store.saved_runs)
        await user.enter("o", "")
        assert user.session.step == steps
        await user.press("R")
        assert (user.session.step, user.run.settings.seed != 1) == (0, True)


async def test_saving_by_name_asks_before_replacing():
    async with simulator() as user:
        await user.enter("S", "week 3")
        await user.press("n")
        await user.enter("S", "week 3")
        assert "Replace the saved run week 3?" in user.text
        await user.press("enter")
        await user.enter("o", "week")
        assert user.session.step == 0


async def test_every_world_can_be_chosen_and_a_bad_one_loses_nothing():
    async with simulator() as user:
        for name in [*BUILT_IN, "FrozenLake-v1", "Taxi-v4", "Blackjack-v1"]:
            await user.enter("w", name)
            await user.press("n")
            assert status(user).startswith(f"{name} · ") and "@" in user.text
        await user.press("r")
        assert "usable ace" in user.text and "no rewind or exact answers" in user.text
        await user.press("n")
        await user.enter("w", "CartPole-v1")
        assert "not discrete" in user.text and user.session.step == 1


async def test_the_diagrams():
    async with simulator("random-walk") as user:
        assert re.search(r"0 ◀─+ A ─+ B ─+ C ─+ D ─+ E ─+▶ ?\+1", user.text)
        await user.enter("w", "max-bias")
        assert re.search("-0.1 ?◀─+ +B +◀─+ +A +─+▶ +0", user.text) and "Takes left" in user.text


async def test_layers():
    Path("w.txt").write_text("S.G")
    async with simulator("w.txt", alpha=1, epsilon=1) as user:
        await user.enter("g", "400")
        seen = {}
        for title in ("Heat map", "All actions", "Visits", "Exact", "Error", "Policy"):
            await user.press("v")
            await user.see(lambda: "…" not in user.text.split("╰")[0])
            assert f"╭─ {title} " in user.text
            inside = [
                line for line in user.text.splitlines()[2:] if not re.match("│ +0 +1 +2", line)
            ]
            rows = takewhile(lambda line: line[0] == "│", inside)
            seen[title] = " ".join(line[:52] for line in rows)
        assert re.findall(r"-\d\.00", seen["Heat map"]) == ["-2.00", "-1.00"]
        assert len(re.findall(r"-\d\.00", seen["All actions"])) == 8
        assert sum(map(int, re.findall(r" \d+", seen["Visits"]))) == 400


async def test_inspecting_by_keys_and_mouse():
    async with simulator() as user:
        await user.press("up", "k", "right", "l", "l", "j", "h", "left", "down")
        assert "in (3,1)" in user.text and "never acts" in user.text
        await user.pilot.click(offset=(23, 2))
        await user.settle()
        assert "in (0,5)" in user.text
        await user.press("escape", "escape")
        assert "in (3,0)" in user.text and user.app.is_running


@pytest.mark.parametrize(
    ("rules", "word", "mark"),
    [("slip = 1", "slipped", "↝@"), ("wind = [1, 1, 1]\ngusts = true", "a gust", "≈@")],
)
async def test_a_slip_and_a_gust_are_visible(rules, word, mark):
    Path("w.toml").write_text(f'map = "...\\n.S.\\n..."\n{rules}')
    async with simulator("w.toml") as user:
        while word not in user.text:
            assert user.session.step < 30
            await user.press("n")
        assert mark in user.text


async def test_the_true_answer_follows_the_settings():
    async with simulator(algo="sarsa") as user:
        await user.press("t")
        await user.see("learned 0  exact -13  ε-best -20.7")
        assert "no mistake" in user.text or "mistake." in user.text
        await user.press("s", "down", *"0.9", "enter")
        await user.see("exact -7.46")
        await user.enter("g", "2000")
        assert (
            "≠" in user.text.split("not optimal")[0] and "best (underlined) 13 steps" in user.text
        )
        await user.press("t")
        assert "This update" in user.text


async def test_running_until_and_cancelling():
    async with simulator() as user:
        await user.enter("u", "goal")
        assert (user.run.episodes, user.run.length) == (1, 0)
        await user.enter("u", "by number")
        await user.press(*"7", "enter")
        assert "episode 7 " in status(user)
        for stop in ("escape", "space"):
            await user.enter("u", "large")
            for key in [*"1e9", "enter"]:
                await user.send(key)
            await user.see("Running…")
            await user.press(stop)
            assert status(user).endswith("paused")


async def test_a_race():
    async with simulator() as user:
        await user.press("c", "down", "down", *"sarsa:alpha=0.1", "enter", *"eeee", "tab")
        for title in (
            "A Q-learning α 0.5",
            "▶B Sarsa α 0.5",
            "C Sarsa α 0.1",
            "Reward",
            "TD error",
        ):
            assert title in user.text
        assert len({run.steps for run in user.session.source.timeline.runs}) == 1


async def test_driving():
    async with simulator() as user:
        await user.press("m", "up", "l", "2")
        assert user.run.state == 26 and "your move" in user.text
        await user.enter("enter", "down")
        assert "fell" in user.text
        await user.press("m", "up")
        assert user.session.step == 4


@pytest.mark.parametrize(
    ("world", "settings", "step", "words"),
    [
        ("maze", {"seed": 2}, 45, "No reward has been found yet"),
        ("cliff", {"algo": "td0", "seed": 2}, 2100, "This episode is very long"),
        ("cliff", {"algo": "sarsa", "seed": 3}, 4500, "walks in a circle"),
    ],
)
async def test_why_nothing_is_happening(world, settings, step, words):
    async with simulator(world, **settings) as user:
        await user.enter("g", str(step))
        for _ in range(300):
            if words not in user.text:
                await user.press("e")
        assert words in user.text


async def test_a_lesson_stops_at_each_scene():
    async with simulator() as user:
        await user.enter("L", "backup")
        await user.press(*"++++", "space")
        await user.see("2 of 4")
        assert (user.run.episodes, user.run.length, user.player.playing) == (1, 0, False)
        await user.press("enter", "enter")
        assert user.run.episodes == 100
        await user.press("enter")
        assert "4 of 4" not in user.text


async def test_a_figure_appears_and_escape_cancels_it():
    async with simulator() as user:
        await user.enter("f", "max-bias")
        await user.see("10,000 runs · seed")
        assert "B Double Q-learning" in user.text
        await user.press("escape")
        await user.enter("f", "step-size")
        figure = user.app.screen
        await user.see("esc cancels")
        await user.press("escape")
        await user.see(lambda: figure.cancelled and "TD error" in user.text)


async def test_dynamic_programming_uses_the_same_keys():
    async with simulator("maze") as user:
        await user.press("n")
        await user.enter("A", "value it")
        await user.press(*"nnnb")
        assert status(user) == "maze · Value iteration γ 0.95 sweep 2 paused"
        await user.press("e")
        assert "converged" in user.text and user.session.step == 16
        await user.press("a")
        assert "Q-learning" in status(user) and user.session.step == 1


async def test_help_and_the_palette_list_everything():
    async with simulator(size=(120, 40)) as user:
        await user.press("?")
        assert all(action.meaning in user.text for action in ACTIONS.values())
        await user.press("escape", "ctrl+p")
        assert len(user.app.screen.choices) > len(ACTIONS) + len(METHODS) + len(BUILT_IN)
        await user.press(*"one step", "enter")
        assert user.session.step == 1


@pytest.mark.parametrize("keys", [["q"], ["ctrl+c"], ["s", "ctrl+c"], ["?", "q"]])
async def test_quitting(keys):
    async with simulator() as user:
        await user.pilot.press(*keys)
        assert user.app.return_code == 0


async def test_the_theme_and_remapped_keys_are_kept():
    config_path().parent.mkdir(parents=True)
    config_path().write_text('# mine\n[keys]\nstep = "x, e"\ntheme = "T"\n')
    async with simulator() as user:
        await user.press("x", "n", "e", "T")
        assert user.session.step == 2 and "x Step" in user.text
    assert (read_config().theme, read_config().keys) == ("dark", {"step": "x, e", "theme": "T"})
    assert "# mine" in config_path().read_text()
    config_path().write_text("keys.stepp = 'x'")
    with pytest.raises(BadInput, match="did you mean 'step'"):
        read_config()


async def test_the_editor():
    Path("w.toml").write_text('map = "S..G\\n...."')
    async with simulator("w.toml") as user:
        await user.press("e", "E", "2")
        assert "needs a start" in user.text
        await user.press("right", "2", "right", "3", "u")
        assert user.run.world.board.rows == ["S#.G", "...."]
        assert user.run.agent.Q.values.any()
        await user.press("s", "3", "down", "down", "down", *"0.2", "enter")
        await user.pilot.click(offset=(38, 9))
        await user.settle()
        assert user.run.world.board.rows == ["S#.G", "....", "...C"]
        await user.enter("w", "")
        assert "Replace w.toml?" in user.text and "#" not in Path("w.toml").read_text()
        await user.press("down", "enter")
        assert find_world("w.toml").board.rows == user.run.world.board.rows
        assert "slip = 0.2" in Path("w.toml").read_text()
        await user.press("5")
        await user.enter("escape", "discard")
        assert user.run.world.board.rows[2] == "...C" and "Editing" not in user.text


async def test_a_large_map_scrolls_with_the_focus():
    Path("w.txt").write_text(("." * 300 + "\n") * 200 + "." * 150 + "S" + "." * 148 + "G")
    async with simulator("w.txt") as user:
        await user.press("n", *"k" * 30)
        assert "[ ·]" in user.text and user.text.count("@") == 1  # in the key
        await user.press("escape")
        assert user.text.count("@") > 1
        assert len(user.app.snapshot.lane.cells.states) < 5000


async def test_a_rule_that_fails_pauses_and_keeps_the_run():
    rule = "def target(reward):\n    return reward if reward > -50 else float('nan')"
    Path("mine.py").write_text(rule)
    async with simulator(race=["mine.py", "q"]) as user:
        await user.press("space")
        await user.see("mine.py returned nan")
        assert not user.player.playing and user.run.agent.Q.values.any()
        await user.press("b")
        assert "Rewind is unavailable" in user.text
        await user.press("2", "e")
        assert user.run.episodes == 1


class Fragile(gym.Env):
    observation_space = action_space = gym.spaces.Discrete(3)
    render_mode, steps = "ansi", 0

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        self.steps += 1
        return 1, 1 / (self.steps - 3), False, False, {}

    def render(self):
        return f"\x1b[41mdrawn\x1b[0m at {self.steps}"


async def test_an_environment_draws_itself_and_its_failure_keeps_the_run():
    async with simulator(Fragile()) as user:
        await user.press(*"nnn")
        assert "drawn at 3" in user.text and "Fragile failed: test_keys.py, line" in user.text
        await user.press("n", "v")
        assert user.session.step == 3 and "best actions" in user.text
