"""The installed command, on a real pseudo-terminal."""

import getpass
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

termios = pytest.importorskip("termios")

from terminal import PROBE, TDTUI, Terminal  # noqa: E402

from tdtui.session.saving import store  # noqa: E402
from tdtui.session.saving.opening import open_run  # noqa: E402


def simulator(*arguments, **options):
    terminal = Terminal(TDTUI, "--seed", "1", *arguments, **options)
    terminal.until("Quit")
    return terminal


def saved_step():
    return open_run(store.find_save("")).step


def assert_restored(terminal):
    assert termios.tcgetattr(terminal.slave) == terminal.modes
    for on, off in [("1049h", "1049l"), ("25l", "25h"), ("1000h", "1000l"), ("7l", "7h")]:
        last = [terminal.output.rfind(f"\x1b[?{mode}".encode()) for mode in (on, off)]
        assert 0 <= last[0] < last[1]
    assert b"Traceback" not in terminal.output
    assert b"^[" not in terminal.output, "no reply was echoed"
    with pytest.raises(ProcessLookupError):
        os.killpg(terminal.process.pid, 0)


@pytest.mark.parametrize(
    ("ending", "status"),
    [("q", 0), ("\x03", 0), (signal.SIGTERM, 143), (signal.SIGHUP, 129), (signal.SIGINT, 130)],
)
def test_every_ending_saves_the_run_and_restores_the_terminal(ending, status):
    with simulator(delay=0.1) as terminal:
        terminal.send("nnn")
        terminal.until("step 3")
        terminal.send("n" + ending) if isinstance(ending, str) else terminal.process.send_signal(
            ending
        )
        assert terminal.status() == status
        assert_restored(terminal)
    assert saved_step() == 3 + isinstance(ending, str)


def test_a_crash_does_too():
    program = (
        "from tdtui.ui.screens.main import MainScreen; MainScreen.action_layer = lambda _: 1 / 0\n"
        "from tdtui.cli.main import run; run()"
    )
    with Terminal(str(Path(TDTUI).with_name("python")), "-c", program) as terminal:
        terminal.until("Quit")
        terminal.send("nn")
        terminal.until("step 2")
        terminal.send("v")
        assert terminal.status() == 1
        assert b"ZeroDivisionError" in terminal.output
        assert termios.tcgetattr(terminal.slave) == terminal.modes
    assert saved_step() == 2


def test_a_vanished_terminal_saves_and_the_run_resumes():
    with simulator("--play", "--speed", "max") as terminal:
        terminal.until(lambda: terminal.step > 1000)
        seen = terminal.step
        terminal.hang_up()
        terminal.process.wait(10)
    assert saved_step() >= seen
    with simulator() as terminal:
        assert "--resume" in terminal.text
    with Terminal(TDTUI, "--resume") as terminal:
        terminal.until(f"step {saved_step():,}  paused")


def test_a_terminal_that_takes_no_output_cannot_keep_it_alive():
    with simulator("--play") as terminal:
        terminal.until(lambda: terminal.step > 5)
        termios.tcflow(terminal.slave, termios.TCOOFF)
        terminal.process.terminate()
        assert terminal.process.wait(10) == 143
        assert termios.tcgetattr(terminal.slave) == terminal.modes
    assert saved_step() > 5


def test_kill_9_loses_only_the_last_seconds():
    with simulator() as terminal:
        terminal.send("nnnn")
        terminal.until(store.saved_runs)
    assert saved_step() == 4


def test_ctrl_z_and_fg():
    with Terminal("bash", "--norc", "-i", env={"PS1": "ready> "}) as terminal:
        terminal.send(f"{shlex.quote(TDTUI)}\n")
        terminal.until("Quit")
        terminal.send("n\x1a")
        terminal.until(lambda: b"Stopped" in terminal.output)
        terminal.send("clear; fg\n")
        terminal.until(lambda: terminal.output.count(b"1049h") == 2 and "TD error" in terminal.text)
        terminal.send("n")
        terminal.until("step 2")
        terminal.send("q")
        terminal.until(lambda: b"The run is saved" in terminal.output)


def test_a_step_is_light_and_a_pause_is_silent():
    with simulator() as terminal:
        terminal.send("g3000\r")
        terminal.until(lambda: "step 3,000" in terminal.text and "-13 best" in terminal.text)
        terminal.pump(0.2)
        before = len(terminal.output)
        for step in range(3001, 3041):
            terminal.send("n")
            terminal.until(f"step {step:,}")
        assert (len(terminal.output) - before) / 40 < 1000
        terminal.pump(0.2)
        before = len(terminal.output)
        terminal.pump(0.5)
        assert len(terminal.output) == before


def test_frames_wait_for_a_slow_link_and_learning_does_not():
    with simulator("--play", "--speed", "1000", size=(160, 48)) as terminal:
        terminal.replies, before = False, len(terminal.output)
        terminal.pump(1.5)
        unanswered = terminal.output[before:]
        assert len(unanswered) < 20_000
        stalled = terminal.step
        terminal.replies = True
        terminal.send(b"\x1b[1;1R" * unanswered.count(PROBE))
        terminal.until(lambda: terminal.step != stalled)
        assert terminal.step > stalled + 300


def test_a_terminal_that_never_replies_still_works():
    with simulator(replies=False) as terminal:
        terminal.send(" ")
        terminal.until(lambda: terminal.step > 30)
        assert terminal.output.count(PROBE) == 1
        terminal.send("q")
        assert terminal.status() == 0


@pytest.mark.parametrize(("arguments", "env"), [(["--ascii"], {}), ([], {"LC_ALL": "C"})])
def test_ascii_sends_nothing_else(arguments, env):
    Path("w.toml").write_text('name = "Bäche 日本"\nmap = "S.C/..G"'.replace("/", "\\n"), "utf-8")
    with simulator("w.toml", *arguments, env=env, size=(160, 48)) as terminal:
        for keys, seen in [
            ("g500\rt", "RMS"),
            ("?", "Help"),
            ("?s", "step size"),
            ("\rfwin\r", "Example"),
        ]:
            terminal.send(keys)
            terminal.until(seen)
        terminal.until("1 run")
        terminal.send("q")
        terminal.status()
        assert terminal.output.isascii()


@pytest.mark.parametrize(
    ("env", "allowed"),
    [
        ({"NO_COLOR": "1"}, r"[0-7]"),
        ({"TERM": "screen", "COLORTERM": None}, r"[0-7]|[349][0-7]|[34]9"),
    ],
)
def test_few_colours_or_none(env, allowed):
    with simulator(env=env) as terminal:
        terminal.send("g900\rvw")
        terminal.until("Choose a world")
        codes = b";".join(re.findall(rb"\x1b\[([\d;]+)m", terminal.output)).decode().split(";")
        assert codes
        assert all(re.fullmatch(allowed, code) for code in codes)


def test_stray_bytes_resizing_and_names_that_hold_escapes():
    Path("w.toml").write_text('name = "[/b]\\u001b]0;x\\u0007"\nmap = "S.G"')
    with simulator("w.toml") as terminal:
        assert r"[/b]\x1b]0;x\x07" in terminal.text
        assert b"\x1b]0" not in terminal.output
        terminal.send(b"\xff\xc3\x1b[M q\xf0n")
        terminal.until("step 1")
        terminal.resize(40, 10)
        terminal.until("too small")
        terminal.resize(120, 40)
        terminal.until(lambda: "Quit" in terminal.text.splitlines()[39])


def test_with_no_terminal_it_points_elsewhere():
    done = subprocess.run([TDTUI], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "ssh -t" in done.stderr and "tdtui train" in done.stderr
    with Terminal(TDTUI, env={"TERM": "dumb"}) as terminal:
        assert terminal.status() == 2


def test_watch_from_python_returns_to_its_caller():
    program = "import tdtui; tdtui.watch('maze', algo='sarsa', play=True); print('back again')"
    with Terminal(str(Path(TDTUI).with_name("python")), "-c", program) as terminal:
        terminal.until("maze · Sarsa")
        terminal.send("q")
        assert terminal.status() == 0
        assert b"back again" in terminal.output


@pytest.fixture
def ssh(tmp_path):
    """The command that logs in to an sshd of our own on 127.0.0.1."""
    sshd = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
    if not (sshd and shutil.which("ssh")):
        pytest.skip("OpenSSH's server and client are not both installed")
    if os.geteuid() == 0 and not Path("/run/sshd").exists():
        pytest.skip("sshd needs the folder /run/sshd when it runs as root")
    for key in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = [f"ListenAddress=127.0.0.1:{port}", f"HostKey={tmp_path}/host", "PidFile=none"]
    options += [f"AuthorizedKeysFile={tmp_path}/user.pub", "StrictModes=no"]
    options += ["AuthenticationMethods=publickey"]
    command = [sshd, "-D", "-e", "-f", "/dev/null", *(f"-o{option}" for option in options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert "listening" in server.stderr.readline()
            client = ["IdentitiesOnly=yes", "StrictHostKeyChecking=no", "UserKnownHostsFile=known"]
            yield [
                *("ssh", "-t", "-F", "/dev/null", "-i", "user", "-p", str(port)),
                *(f"-o{option}" for option in client),
                f"{getpass.getuser()}@127.0.0.1",
            ]
        finally:
            server.terminate()


def test_a_run_survives_a_killed_ssh_client(ssh):
    folders = [f"{name}={os.environ[name]}" for name in ("XDG_STATE_HOME", "XDG_CONFIG_HOME")]
    remote = shlex.join(["env", "LC_ALL=C.UTF-8", *folders, TDTUI])
    with Terminal(*ssh, f"{remote} --seed 7") as terminal:
        terminal.until("Quit")
        terminal.send("1g777\r")
        terminal.until(lambda: "step 777" in terminal.text and "-13 best" in terminal.text)
        terminal.pump(0.2)
        screen = terminal.text
        terminal.process.kill()
    deadline = time.monotonic() + 10
    while not (store.saved_runs() and saved_step() == 777):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    with Terminal(*ssh, f"{remote} --resume") as terminal:
        terminal.until(lambda: terminal.text == screen)
        terminal.send("nq")
        assert terminal.status() == 0
    assert saved_step() == 778
