"""The simulator on a pseudo-terminal. With a number of minutes, only a soak test of that length."""

import os
import re
import sys
import time
from pathlib import Path
from statistics import median, quantiles

from common import CLIFF, FOLDER, TDTUI, Terminal, grid_file, memory_mb, row

BARE = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("Quit")
Bare().run()
"""


def seconds_until(terminal, keys, sign):
    """Until these bytes arrive. Reading the screen itself would take longer than the wait."""
    before, started = len(terminal.output), time.perf_counter()
    terminal.send(keys)
    terminal.until(lambda: re.search(sign, terminal.output[before:]))
    return time.perf_counter() - started


def launch(*command):
    with Terminal(*command) as terminal:
        return seconds_until(terminal, "", b"Quit")


def flat_out(*arguments, **options):
    terminal = Terminal(TDTUI, *arguments, "--play", "--speed", "max", **options)
    terminal.until(lambda: "Quit" in terminal.text and terminal.step > 3 * 10**6, timeout=120)
    return terminal


def key_times(terminal, presses=100):
    """Each key switches algorithm, and the wait ends when the status line has the new name."""
    times = []
    for press in range(presses):
        terminal.pump(0.05 + press % 7 / 100)
        key, name = [("3", rb"Expec"), ("2", rb"Q-lea")][press % 2]
        times.append(seconds_until(terminal, key, rb"\x1b\[1;\d+H[^H]*" + name))
    return f"median {1e3 * median(times):.0f} ms, 95% {1e3 * quantiles(times, n=20)[-1]:.0f} ms"


def stepping(*arguments, size=(80, 24)):
    with Terminal(TDTUI, *arguments, "--seed", "1", size=size) as terminal:
        terminal.until("Quit")
        terminal.send("g2000\r")
        terminal.until("step 2,000")
        terminal.pump(3)
        before = len(terminal.output)
        times = [
            (seconds_until(terminal, "n", rb"\x1b\[6n"), terminal.pump(0.02))[0] for _ in range(200)
        ]
        return f"{(len(terminal.output) - before) / 200:.0f} bytes, {1e3 * median(times):.0f} ms"


def debugging():
    (FOLDER / "script.py").write_text(CLIFF)
    command = TDTUI, "debug", str(FOLDER / "script.py")
    row("debug, to the first frame", f"{launch(*command):.1f} s")
    row("debug, a step at 80×24", stepping(*command[1:]))
    with Terminal(*command, "--play", "--speed", "max", size=(160, 48)) as terminal:
        terminal.until("Quit")
        times = []
        for press in range(100):
            terminal.pump(0.05 + press % 7 / 100)
            times.append(seconds_until(terminal, "p", [rb"Code", rb"Picture"][press % 2]))
        slow = quantiles(times, n=20)[-1]
        row("debug at max, 160×48", f"{speed(terminal):,.0f} steps/s, key 95% {1e3 * slow:.0f} ms")


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def paused():
    with Terminal(TDTUI) as terminal:
        terminal.pump(3)
        sent, cpu = len(terminal.output), cpu_seconds(terminal.process.pid)
        terminal.pump(10)
        cpu = cpu_seconds(terminal.process.pid) - cpu
        return f"{len(terminal.output) - sent} bytes, {10 * cpu:.1f}% CPU"


def slow_link(*arguments):
    with flat_out(*arguments, size=(160, 48), rate=32_000) as terminal:
        behind = []
        for _ in range(200):
            terminal.pump(0.03)
            behind.append(terminal.link_free - time.monotonic())
        pause = seconds_until(terminal, " ", rb"paused|aused")
        terminal.send(" ")
        terminal.pump(2)
        leave = seconds_until(terminal, "q", b"saved")
        return f"{max(behind):.2f} s behind, pause {pause:.2f} s, quit {leave:.2f} s"


def speed(terminal, seconds=4):
    first, started = terminal.step, time.perf_counter()
    terminal.pump(seconds)
    seconds = time.perf_counter() - started
    return (terminal.step - first) / seconds


def round_trip():
    ratios = []
    for _ in range(3):
        with flat_out(delay=0.2) as far:
            distant = speed(far)
        with flat_out() as near:
            ratios.append(distant / speed(near))
    return f"{median(ratios):.2f}× the speed with none"


def soak(minutes):
    with flat_out() as terminal:
        for part in range(7):
            for _ in range(10 * minutes * bool(part)):
                terminal.pump(1)
                terminal.output, _ = b"", terminal.text
            times = key_times(terminal, 40)
            shown = re.search(r"episode (\S+)", terminal.text)[1]
            memory = memory_mb(terminal.process.pid)
            row(f"minute {part * minutes / 6:.0f}", f"{memory:.0f} MB, {times}, {shown} episodes")


def main():
    pairs = [(launch(TDTUI), launch(sys.executable, "-c", BARE)) for _ in range(15)]
    ours, bare = (median(times) for times in zip(*pairs, strict=True))
    row("launch to first frame", f"{ours:.2f} s, {ours / bare:.2f}× a bare app")
    row("a step at 80×24", stepping("cliff"))
    row("a step at 200×60", stepping("cliff", size=(200, 60)))
    for side in (100, 316):
        row(f"a step on a {side}×{side} map", stepping(grid_file(side)))
    row("paused", paused())
    debugging()
    for name, arguments, size in [
        ("80×24", [], (80, 24)),
        ("160×48", [], (160, 48)),
        ("160×48, a race of four", ["--race", "q,sarsa,double-q,dyna-q"], (160, 48)),
        ("160×48, a 316×316 map", [grid_file(316)], (160, 48)),
    ]:
        with flat_out(*arguments, size=size) as terminal:
            key_times(terminal, 30)  # so that both algorithms are compiled
            row(f"key to screen at max, {name}", key_times(terminal))
    row("32 KB/s at 160×48", slow_link("--algo", "sarsa"))
    row("32 KB/s at 160×48, a race of four", slow_link("--race", "q,sarsa,double-q,dyna-q"))
    row("200 ms round trip", round_trip())


if __name__ == "__main__":
    soak(int(sys.argv[1])) if sys.argv[1:] else main()
