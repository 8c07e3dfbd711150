"""A new idea is one file and one declaration: here, the step size 1/n."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import tdtui

THE_FILE = """
from tdtui.learning.parts.step_sizes import StepSize


class SampleAverage(StepSize):
    counts = True

    @staticmethod
    def is_wanted(settings):
        return settings.step_size == "1/n"

    def alpha(self, n):
        return 1 / n
"""
THE_DECLARATION = """\
    step_size: str = setting("constant", "step size", "constant or 1/n", Words("constant", "1/n"))
"""


def test_it_then_works_everywhere(tmp_path):
    package, copy = Path(tdtui.__file__).parent, tmp_path / "tdtui"
    without_caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(package, copy, ignore=without_caches)
    if not (copy / "envs").exists():
        shutil.copytree(package.parent / "envs", copy / "envs", ignore=without_caches)
    (copy / "learning/parts/step_sizes/sample_average.py").write_text(THE_FILE)
    settings = (copy / "settings.py").read_text("utf-8")
    settings = settings.replace("    gamma: float =", f"{THE_DECLARATION}    gamma: float =")
    (copy / "settings.py").write_text(settings, "utf-8")

    checks = Path(__file__).with_name("with_a_new_step_size.py")
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(checks.parents[1])])}
    done = subprocess.run([sys.executable, checks], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines()[-1] == "14 algorithms"
