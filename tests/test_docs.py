"""The manual's examples run, and its lists are complete."""

import re
import shlex
from pathlib import Path

import pytest

from tdtui.cli.main import main
from tdtui.experiments.figures import FIGURES
from tdtui.learning.catalog import METHODS
from tdtui.settings import SETTINGS
from tdtui.ui.config import config_path, read_config
from tdtui.ui.keys import ACTIONS
from tdtui.worlds.names import BUILT_IN

ROOT = Path(__file__).parents[1]
WITH_KEYS = [action for action in ACTIONS.values() if action.keys]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_run_and_the_links_lead_somewhere(page, capsys, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    text = page.read_text(encoding="utf-8")
    for language, file, block in re.findall(r"```(\w+) ?(\S*)\n(.*?)```", text, re.DOTALL):
        if file == "config.toml":
            config_path().parent.mkdir(parents=True)
            config_path().write_text(block, encoding="utf-8")
            assert read_config().keys
        elif file:
            Path(file).write_text(block, encoding="utf-8")
        elif language == "python":
            exec(block, {})
        for line in re.findall(r"^tdtui([^#>\n]*)", block, re.MULTILINE):
            status = main(shlex.split(line))
            message = capsys.readouterr().err  # a simulator gets as far as needing a terminal
            assert status == 0 or "needs a terminal" in message, f"tdtui{line}: {message}"
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", text):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("algorithms", METHODS),
        ("algorithms", ["--" + name.replace("_", "-") for name in SETTINGS]),
        ("worlds", BUILT_IN),
        ("experiments", FIGURES),
        ("ssh", ACTIONS),
        (
            "simulator",
            [action.keys.split(",")[-(len(action.keys) > 3)] for action in WITH_KEYS],
        ),
    ],
)
def test_nothing_is_missing(page, names):
    text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")
    assert [name for name in names if not re.search(f"`{re.escape(name)}[` ]", text)] == []
