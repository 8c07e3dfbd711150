"""What the code says of itself: which algorithm it is, and its α and γ."""

import re

from tdtui.checker.record import Site
from tdtui.checker.source import Source
from tdtui.checker.verdict import Place

NAMES = {  # each is taken out of the text before the next is looked for
    "expected-sarsa": r"(expect\w*?|exp|ev|\be)[-_ ]*sarsa|sarsa[-_ ]*expected",
    "double-q": r"(double|doble)[-_ ]*q([-_ ]*learn)?",
    "q-learning": r"sarsa[-_ ]*max|q[-_ ]*learn|q[-_ ]*(学习|学習|러닝)",
    "sarsa": r"sarsa",
}
OUTPUT = re.compile(r".*(print\(|title|label|legend).*")
FAMILY = {"expected-sarsa": "sarsa", "double-q": "q-learning"}
SIGNS = {"alpha": "α", "gamma": "γ", "epsilon": "ε"}
SETTINGS = {
    "alpha": r"alpha|lr|learn(?:ing)?_?rate|step_?size",
    "gamma": r"gamma|discount(?:_?factor|_?rate)?",
    "epsilon": r"eps(?:ilon)?",
}
ALPHA_TIMES = re.compile(rf"({SETTINGS['alpha']}) *\*", re.IGNORECASE)


def algorithms_in(text: str) -> set[str]:
    found = set()
    for algo, pattern in NAMES.items():
        text, count = re.subn(pattern, " ", text, flags=re.IGNORECASE)
        found |= {algo} if count else set()
    return found


def likely_algorithm(source: Source, site: Site) -> str | None:
    """By the nearest name that speaks of one."""
    remarks = OUTPUT.sub("", _text(source, site))
    for text in (site.function.rpartition(".")[2], site.function, source.path.stem, remarks):
        if named := algorithms_in(text):
            return named.pop() if len(named) == 1 else None
    return None


def broken_claim(source: Source, site: Site, algo: str) -> str | None:
    """The algorithm that the code calls itself, if that cannot be meant for `algo`.

    A class may lend its update to others, and "Q-learning" is also used loosely for all of them.
    """
    claimed = likely_algorithm(source, site)
    if algo == "td0" or claimed in (None, algo, FAMILY.get(algo)):
        return None
    text = _text(source, site)
    is_its_name = claimed in algorithms_in(site.function.rpartition(".")[2])
    has_its_own = algo in algorithms_in(" ".join(re.findall(r"def (\w+)", text)))
    if is_its_name and (claimed != "q-learning" or has_its_own):
        return claimed
    return (
        None if algorithms_in(f"{source.path.stem} {text}") & {algo, FAMILY.get(algo)} else claimed
    )


def setting_in(text: str) -> str | None:
    """Which of them `self.lr` is."""
    forms = {name: rf"(\w+\.)?_?({form})" for name, form in SETTINGS.items()}
    return next((name for name in forms if re.fullmatch(forms[name], text, re.IGNORECASE)), None)


def declared(source: Source, site: Site, setting: str) -> dict[str, float]:
    """Each name for it that the code sets to a number between 0 and 1."""
    name = r"\w*(?:gamma|discount)\w*" if setting == "gamma" else SETTINGS[setting]
    lines = [_one_by_one(line) for line in source.lines_of(site.file) if "plt." not in line]
    pattern = rf"\b({name})\s*(?::\s*float\s*)?=\s*(0?\.\d*[1-9])"
    found = re.findall(pattern, "\n".join(lines), re.IGNORECASE)
    return {name: float(value) for name, value in reversed(found)}


def unused_epsilon(source: Source, site: Site) -> Place | None:
    """It is set above the update, and is not read before it is set again."""
    lines = [line.partition("#")[0] for line in source.lines_of(site.file)]
    name = SETTINGS["epsilon"]
    mentions = [n for n, line in enumerate(lines, 1) if re.search(rf"(?i)\b{name}\b", line)]
    settings = [n for n in mentions if re.match(rf"(?i)\s*{name} *= *0?\.\d*[1-9]", lines[n - 1])]
    above = [n for n in mentions if n < site.line]
    below = [n for n in mentions if n >= site.line]
    if above and {*above, *below[:1]} <= {*settings}:
        return source.place(site.file, above[-1])
    return None


def _text(source: Source, site: Site) -> str:
    return "\n".join(source.lines_of("") + source.lines_of(site.file))


def _one_by_one(line: str) -> str:
    """`a, b = 1, 2` as `a = 1; b = 2`, and with no comment."""
    code = line.partition("#")[0]
    names, _, values = (part.split(",") for part in code.partition("="))
    if code.count("=") != 1 or len(names) != len(values):
        return code
    return "; ".join(f"{name} = {value}" for name, value in zip(names, values, strict=True))
