import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]

WITHOUT_POSIX = """
import importlib, os, pkgutil, signal, sys
import asyncio, gymnasium, matplotlib.figure, numba, scipy.sparse.linalg, textual.app, tdtui
sys.modules.update(dict.fromkeys(["termios", "tty", "fcntl", "pty", "resource"]))
del os.killpg, os.setsid, signal.SIGHUP, signal.SIGALRM, signal.SIGTSTP, signal.alarm
for module in pkgutil.walk_packages(tdtui.__path__, "tdtui."):
    if module.name not in ("tdtui.__main__", "tdtui.ui.terminal.driver"):
        print(importlib.import_module(module.name).__name__)
"""


def test_nothing_but_the_posix_driver_needs_posix_to_import():
    imported = subprocess.check_output([sys.executable, "-c", WITHOUT_POSIX], text=True).split()
    assert "tdtui.ui.app" in imported


def test_the_wheel_lists_every_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    found = {".".join(p.parent.relative_to(ROOT).parts) for p in ROOT.glob("tdtui/**/__init__.py")}
    assert set(project["tool"]["setuptools"]["packages"]) == found | {"tdtui.envs"}
