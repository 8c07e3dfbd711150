"""No key loses work, a printed command does what it says, and the screen tells the truth."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

pytest.importorskip("termios")

from terminal import PROBE, TDTUI, Terminal


def simulator(*arguments, **options):
    terminal = Terminal(TDTUI, *arguments, **options)
    terminal.until("Quit")
    return terminal


def press(terminal, keys, then):
    terminal.send(keys)
    terminal.until(then)


def leave(terminal):
    """Gives the arguments of the command that it prints."""
    terminal.send("q")
    assert terminal.status() == 0
    return shlex.split(re.findall(r"`tdtui (.*?)`", terminal.output.decode())[-1])


def fill_the_disk():
    Path(os.environ["XDG_STATE_HOME"]).write_text("a file, where the folder should be")


def test_starting_over_many_times_deletes_no_earlier_run():
    with simulator("cliff") as terminal:
        press(terminal, "g4321\r", "step 4,321")
        leave(terminal)
    with simulator("windy") as terminal:
        press(terminal, "nR" * 25 + "nnn", "step 3 ")
        press(terminal, "o", "Open an earlier run")
        press(terminal, "cliff\r", "step 4,321  paused")


def test_a_change_in_the_past_keeps_the_future_and_its_edits():
    with simulator("cliff") as terminal:
        press(terminal, "g2000\r", "step 2,000")
        press(terminal, "Ekkk2\x1b", "not in a file")
        press(terminal, "\rg100\r", "step 100 ")
        press(terminal, "1", "up to step 2,000")
        leave(terminal)
    with simulator("--resume") as terminal:
        assert "Sarsa" in terminal.text and terminal.step == 100
        press(terminal, "o2,000\r", "step 2,000  paused")
        assert "Q-learning" in terminal.text and "██" in terminal.text.split("╰")[0]


def test_a_run_that_cannot_be_saved_says_so_asks_and_can_go_elsewhere():
    fill_the_disk()
    with simulator("cliff") as terminal:
        press(terminal, "nnr", "would lose work")
        press(terminal, "\rn", "step 3 ")
        assert "NOT SAVED" in terminal.text.splitlines()[0]
        press(terminal, "S./kept\r", "Saved as kept")
        assert "NOT SAVED" not in terminal.text
        press(terminal, "nr", "would lose work")
        press(terminal, "discard\r", "step 0 ")
        press(terminal, "nq", lambda: b"Type a path" in terminal.output)
        terminal.send("last\r")
        assert terminal.status() == 0
    for name, step in (("kept.tdtui", 3), ("last.tdtui", 1)):
        with simulator("--resume", name) as terminal:
            assert terminal.step == step


def test_the_printed_command_opens_that_very_run():
    with simulator("cliff") as one, simulator("Blackjack-v1") as two, simulator("maze") as three:
        press(one, "nn", "step 2")
        press(two, "nnn", "step 3")
        press(three, "n", "step 1")
        command, *_ = map(leave, (one, two, three))
    with simulator(*command) as terminal:
        assert "cliff" in terminal.text and terminal.step == 2
    with simulator("Blackjack-v1", "--resume") as terminal:
        assert terminal.step == 3


def test_the_printed_command_brings_back_the_worlds_arguments():
    with simulator("Taxi-v4", "--env-arg", "fickle_passenger=true") as terminal:
        press(terminal, "nn", "step 2")
        command = leave(terminal)
    with simulator(*command) as terminal:
        press(terminal, "n", "step 3")
        press(terminal, "b", "Rewind is unavailable")  # as it is only with a fickle passenger


def test_an_environment_from_python_is_resumed_from_python():
    make = (
        "import gymnasium as g, tdtui\n"
        "env = g.wrappers.TransformReward(g.make('CliffWalking-v1'), abs)\n"
    )
    with Terminal(sys.executable, "-c", f"{make}tdtui.watch(env)") as terminal:
        terminal.until("Quit")
        terminal.send("nnq")
        terminal.status()
        [call] = re.findall(r"`(tdtui.*?)`", terminal.output.decode())
    with Terminal(sys.executable, "-c", make + call) as terminal:
        terminal.until("step 2")


def test_racers_keep_their_settings_and_their_labels():
    with simulator("--race", "sarsa-lambda:traces=replacing,sarsa-lambda") as terminal:
        press(terminal, "nc", "learner A")
        press(terminal, "\r", "step 0 ")
        assert "A traces replacing" in terminal.text and "B traces accumulating" in terminal.text


def test_a_paste_is_as_if_typed():
    with simulator() as terminal:
        press(terminal, "w", "Choose a world")
        press(terminal, "\x1b[200~max-bias\x1b[201~\r", "max-bias · ")


@pytest.mark.parametrize(
    ("world", "algo"),
    [
        (
            '{from="A", action="wait", to="A"}, {from="A", action="pay", to="end", reward=-3}',
            "policy",
        ),
        (
            '{from="A", action="wait", to="A"}, {from="A", action="borrow", to="B", reward=1}, '
            '{from="B", action="repay", to="end", reward=-2}',
            "value",
        ),
    ],
)
def test_a_planner_ends_at_the_exact_answer(world, algo):
    Path("w.toml").write_text(f'start = "A"\nterminal = "end"\ntransitions = [{world}]')
    with simulator("w.toml", "--algo", f"{algo}-iteration") as terminal:
        press(terminal, "e", "converged")
        assert re.search(r"wait +0\.00", terminal.text)


def test_a_switch_to_the_other_table_says_how_to_get_back():
    with simulator("random-walk", "--seed", "1") as terminal:
        press(terminal, "e" * 8, "episode 9")
        values = re.findall(r"0\.\d\d", terminal.text.split("╰")[0])
        press(terminal, "1", "Press 5 to go back")
        press(terminal, "5", "· TD(0)")
        assert re.findall(r"0\.\d\d", terminal.text.split("╰")[0]) == values


def test_while_driving_the_heading_and_the_arithmetic_are_of_one_move():
    with simulator("cliff", "--algo", "sarsa") as terminal:
        press(terminal, "mk", "step 1")
        press(terminal, "l", "step 2")
        assert re.search(r"\(3,0\)\W+up", terminal.text.split("This update")[1])


@pytest.mark.parametrize("keys", ["\x0c", "s\r"])
def test_ctrl_l_or_closing_a_dialog_clears_what_another_program_wrote(keys):
    with simulator() as terminal:
        terminal.until("-13")
        os.write(terminal.slave, b"\x1b[1;1HWALL")
        terminal.until("WALL")
        press(terminal, keys, lambda: terminal.text.startswith(" cliff ·"))


@pytest.mark.parametrize("cut", [1, 2, 4, 7])
def test_a_reply_in_two_parts_is_never_keys(cut):
    with simulator() as terminal:
        terminal.until("-13")
        terminal.pump(0.2)
        terminal.replies, probes = False, terminal.output.count(PROBE)
        press(terminal, "n", lambda: terminal.output.count(PROBE) > probes)
        terminal.send(b"\x1b[24;80R"[:cut])
        terminal.pump(0.4)
        terminal.replies = True
        press(terminal, b"\x1b[24;80R"[cut:] + b"n", "step 2")
        assert "· Q-learning" in terminal.text


def test_help_pages_down_to_its_end():
    with simulator(size=(60, 16)) as terminal:
        press(terminal, "?", "play or pause")
        press(terminal, "\x1b[6~", lambda: "play or pause" not in terminal.text)
        press(terminal, "\x1b[F", lambda: "more" not in terminal.text.splitlines()[-1])


def test_tips_and_lessons_name_the_users_own_keys():
    config = Path(os.environ["XDG_CONFIG_HOME"], "tdtui/config.toml")
    config.parent.mkdir(parents=True)
    config.write_text('[keys]\nplay = "x"\nfaster = "f5"')
    with simulator("cliff") as terminal:
        assert "Press F5 to" in terminal.text and "Space" not in terminal.text
        press(terminal, "Lbackup\r", "1 of 4")
        assert "Press x" in " ".join(terminal.text.split())


def test_writing_over_a_world_keeps_its_comments():
    text = '# Week 3\nmap = """\nS..G\n"""  # the brook\nslip = 0.0  # try 0.2\n'
    Path("w.toml").write_text(text)
    with simulator("w.toml") as terminal:
        press(terminal, "El2w\r", "Replace")
        press(terminal, "yes\r", "Wrote")
    assert Path("w.toml").read_text() == text.replace("S..G", "S#.G")
