"""The keys that explain and ask."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from simulator import simulator

from tdtui.drawing.terminal_style import INKS
from tdtui.session.lessons.playing import begin_lesson
from tdtui.session.lessons.reading import LAYERS as LESSON_LAYERS
from tdtui.ui.glossary import GLOSSARY
from tdtui.ui.keys import ACTIONS
from tdtui.ui.panels.world.layers import LAYERS


def lit_line(user):
    return " ".join(re.search("│▶ (.*?)│", user.text)[1].split())


async def test_the_pseudocode_goes_line_by_line():
    async with simulator() as user:
        await user.press(*"nn", "p")
        assert "each step, until S is terminal:" in user.text
        lines = []
        for _ in range(6):
            assert "step 2 " in user.text
            await user.press("N")
            lines.append(lit_line(user))
        assert "step 3 " in user.text
        assert lines == [
            "A ← ε-greedy at S right, a tie",
            "take A right from (3,0)",
            "see R and S′ R -100 S′ (3,0)",
            "target ← R + γ·max Q(S′,a) -100.00",
            "δ ← target − Q(S,A) -100.00",
            "Q(S,A) ← Q(S,A) + α·δ -50.00",
        ]
        await user.press("p")
        assert "This update" in user.text and "each step, until" not in user.text


async def test_running_until_the_rules_differ_shows_them():
    async with simulator() as user:
        await user.enter("u", "differ")
        assert "They differ" in user.text


async def test_practice_asks_marks_and_hands_the_run_back():
    async with simulator() as user:
        await user.press("P")
        assert "What is Q-learning's target?" in user.text and "This update" not in user.text
        assert "δ = still to come" in user.text and "step 0 " in user.text
        await user.press(*"-1+1*0,07", "backspace", "enter")
        assert "Right." in user.text and "1 of 1 right" in user.text and "step 1 " in user.text
        await user.press("enter", "1", "enter")
        assert "Not quite. The sign is the other way" in user.text
        await user.press("enter", "?", "enter")
        assert re.search(r"Q\(S,A\) ← 0.00 .* =[ │\n]+-50.00", user.text) and "1 of 3" in user.text
        await user.press("enter")
        assert "What is the chance" in user.text and "%" not in user.text
        await user.press("escape")
        assert "This update" in user.text and user.run.settings.algo == "q-learning"


async def test_the_glossary_defines_what_the_screen_says():
    async with simulator(size=(200, 70)) as user:
        await user.press("G")
        for term in ("Q(S,A)", "δ, TD error", "S′, A′", "target", "greedy", "α", "γ", "ε", "◆"):
            assert re.search(f"[│ ] {re.escape(term)} +[A-Z]", user.text)
        await user.press("G")
        assert "This update" in user.text
    assert all(set(ink.split()) <= INKS.keys() for part in GLOSSARY.values() for _, ink, _ in part)


async def test_a_picture_of_the_screen():
    Path("w.toml").write_text('name = "<b>&"\nmap = "S.G"')
    async with simulator("w.toml") as user:
        for name in ("a.png", "a.svg"):
            await user.enter("ctrl+p", "png or svg")
            await user.press(*name, "enter")
            await user.see("The picture is in")
        image = Image.open("a.png")
        assert image.size == (984, 600)
        assert (255, 215, 0) in [colour for _, colour in image.getcolors(2**16)]  # the agent
        words = [text.text for text in ElementTree.parse("a.svg").iter() if text.tag[-4:] == "text"]
        assert {"<b>&", "Q-values", "paused"} <= set(words)

        Path("a.png").write_text("mine")
        await user.enter("ctrl+p", "png or svg")
        await user.press(*"a.png", "enter")
        assert "Replace a.png?" in user.text
        await user.press("enter")
        assert Path("a.png").read_text() == "mine"


def test_a_lesson_can_name_every_layer():
    assert tuple(LAYERS) == LESSON_LAYERS


@pytest.mark.parametrize("lesson", ["batch", "first-steps"])
async def test_every_key_is_safe_in_a_lesson(lesson):
    async with simulator() as user:
        for key in [action.keys.split(",")[0] for action in ACTIONS.values() if action.keys]:
            if key != "q":
                user.player.do(lambda _: begin_lesson(lesson))
                await user.press(*["enter"] * 3)
                await user.press(key)
                await user.press("escape")
                assert "paused" in user.text or "playing" in user.text
