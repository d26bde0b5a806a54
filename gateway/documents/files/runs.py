"""Runs of formatted text as inline Markdown, in which a file's own characters stay text."""

import re
from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import Literal, NamedTuple
from urllib.parse import quote

from gateway.text.lexicon.words import grammar

Script = Literal["", "super", "sub"]

_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_CLEANED = str.maketrans(_LIGATURES | dict.fromkeys("\0\xad\u200b\u2060\ufeff", "") | {"‑": "-"})
_SPACE = re.compile(r"[^\S\n]+|[\x01-\x08\x0e-\x1f]")
_MARKUP = re.compile(
    r"\\(?=[!-/:-@\[-`{-~]|$)|`|<(?=[A-Za-z/?!])|&(?=#?\w+;)|~(?=~)|(?<=~)~|(?<=%)%"
    r"|\[(?=[\[^!]|[^\[\]]{0,500}\][(\[:])|(?<=\[)\[|(?<=\{)(?:[{%#]|/(?=\*))",
    re.MULTILINE,
)
# The gateway skips these before it parses, so a backslash would not keep them.
_SKIPPED_TAG = re.compile(r"\\<(?=!--|script\b|style\b)", re.IGNORECASE)
_EMPHASIS = {
    "*": re.compile(r"(?<=\S)\*|\*(?=\S)"),
    "_": re.compile(r"(?<!\w)_+(?=[^\s_])|(?<=[^\s_])_+(?!\w)"),
}
_SENTENCE_END = re.compile(r"([.!?]*\s*\n\s*|[.!?]+(?:\s+|\Z))")
_LOWERED = str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")
_ON_THE_LINE = re.compile(r"st|nd|rd|th|er|re|ème|[^\w\s]+")
_NOTE_MARKS = re.compile(r"\[?(\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z])[\])]?")
# After a word or a stop, a raised number marks a note. After a number or a unit it is a power.
_BEFORE_A_NOTE = re.compile(r"(?:[^\W\d_]{4}|[A-Z]{3}|[A-Z][a-z]{2}|[.,;:!?”’\"])\Z")
_UNITS = ("inch", "inches", "feet", "mile", "miles", "metre", "metres", "meter", "meters")
_LINK = re.compile(r"(?:https?://|(?![a-z][\w+.-]*:|#|//)).{1,200}", re.IGNORECASE)
_NEVER_LAST = grammar.FUNCTION_WORDS - grammar.PRONOUNS - grammar.ADVERBS
_FIELD = re.compile(r"[\w -]{1,25}: ")


class Run(NamedTuple):
    text: str
    struck: bool = False
    script: Script = ""
    code: bool = False
    link: str = ""
    note: bool = False  # the text is the label of a footnote


def inline(runs: Iterable[Run]) -> str:
    """A line break stays only where it does not part a sentence."""
    merged = [
        Run("".join(run.text for run in group).translate(_CLEANED), *form)
        for form, group in groupby((run for run in runs if run.text), lambda run: run[1:])
    ]
    merged = _with_fractions(merged)
    whole = "".join(run.text for run in merged if not run.code)
    paired = [sign for sign, pattern in _EMPHASIS.items() if len(pattern.findall(whole)) > 1]
    parts: list[str] = []
    last_link = ""
    for (struck, link), group in groupby(merged, lambda run: (run.struck, run.link)):
        text = ""
        for run in group:
            text += _marked(run, text[-20:] or "".join(parts[-1:])[-20:], paired)
        if struck:
            text = _struck(text)
        elif _LINK.fullmatch(link) and text.strip() not in link.partition("://")[::2]:
            text = _linked(text, link)
        if link and last_link not in ("", link):  # two links that touch are two labels
            text = f" {text}"
        parts.append(text)
        last_link = link
    return _unbroken(re.sub(" {2,}", " ", "".join(parts)))


def escaped(text: str) -> str:
    return inline([Run(text)])


def runs_on(line: str, following: str) -> bool:
    """Whether the words alone show that a sentence goes on from one line to the next."""
    if not line or not following:
        return False
    if line.rpartition(" ")[2] in _NEVER_LAST:
        return True
    first = following.partition(" ")[0]
    is_word = first.rstrip(".,;").isalpha() and first.islower() and not _FIELD.match(following)
    return is_word and (line[-1] == "," or (" " in line and line[-1] not in ".:!?"))


def _with_fractions(runs: list[Run]) -> list[Run]:
    """A raised number, a slash and a lowered number are a fraction, and no power."""
    for at, (above, slash, below) in enumerate(zip(runs, runs[1:], runs[2:], strict=False)):
        if (above.script, below.script) == ("super", "sub") and slash.text in ("/", "⁄"):
            follows_a_number = at > 0 and runs[at - 1].text[-1:].isdecimal()
            runs[at] = above._replace(text=" " * follows_a_number + above.text, script="")
            runs[at + 2] = below._replace(script="")
    return runs


def _marked(run: Run, before: str, paired: list[str]) -> str:
    text = _SPACE.sub(" ", run.text)
    if run.note:
        return f"[^{text}]"
    if run.code and "\n" not in text and "`" not in text:
        return _around(text, "`", "`")
    if run.script and (bare := text.strip()):
        script = _script(bare, run.script, before)
        return script + " " * text.endswith(" ")
    text = _MARKUP.sub(r"\\\g<0>", text)
    for sign in paired:
        text = _EMPHASIS[sign].sub(lambda signs: "\\".join(["", *signs[0]]), text)
    return _SKIPPED_TAG.sub("&lt;", text)


def _script(text: str, script: Script, before: str) -> str:
    if script == "sub":
        return lowered(escaped(text))
    if text in ("TM", "SM"):
        return "™" if text == "TM" else "℠"
    if _ON_THE_LINE.fullmatch(text):
        return escaped(text)
    mark = _NOTE_MARKS.fullmatch(text)
    if mark and (text[0] == "[" or _follows_a_word(before)):
        return f"[^{mark[1].replace(' ', '')}]"
    return raised(escaped(text))


def _follows_a_word(before: str) -> bool:
    return bool(_BEFORE_A_NOTE.search(before)) and not before.endswith(_UNITS)


def raised(text: str) -> str:
    """Not as "³", which a search that folds Unicode would find in "103"."""
    return f"^{text}" if re.fullmatch(r"[-−+]?\d+(?:\.\d+)?|.", text) else f"^({text})"


def lowered(text: str) -> str:
    if re.fullmatch(r"[0-9+−-]+", text):
        return text.translate(_LOWERED)
    return f"_{text}" if text.isalnum() else f"_({text})"


def _struck(text: str) -> str:
    """Each sentence has its own marks, since each may be quoted alone."""
    pieces = _SENTENCE_END.split(text)
    pieces[::2] = [_around(piece, "~~", "~~") for piece in pieces[::2]]
    return "".join(pieces)


def _linked(text: str, link: str) -> str:
    if "\n" in text.strip() or "[" in text or "]" in text or text.strip() == link:
        return text
    return _around(text, "[", f"]({quote(link, safe='/:?#@!$&+,;=%')})")


def _around(text: str, opening: str, closing: str) -> str:
    bare = text.strip()
    return text.replace(bare, f"{opening}{bare}{closing}", 1) if bare else text


def _unbroken(text: str) -> str:
    lines = [line.strip() for line in text.strip().split("\n")]
    breaks = (" " if runs_on(*pair) else "\n" for pair in pairwise(lines))
    joined = lines[0] + "".join(map(str.__add__, breaks, lines[1:]))
    return re.sub(r"\n{3,}", "\n\n", joined)
