"""Markdown's inline markup: what a reader sees of it, and where its links lead."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.token import Token

from gateway.computing import checkpoint
from gateway.documents.handles import bracketed
from gateway.documents.sources import Location, is_named_by, repository_keys, wiki_keys
from gateway.text.extractor import Line
from gateway.text.names import PICTURE, name_key

_HIDDEN = re.compile(
    r"^ {0,3}<!--.*?(?:-->|\Z)|(?<!`)<!--(?:(?!<!--).)*?-->|<(script|style)\b.*?(?:</\1>|\Z)"
    r"|(?<![\w`%])%%(?!\{)[^`]*?%%|\{/\*(?:(?!\{/\*).)*?\*/\}",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_MAY_HIDE = re.compile(r"<[!sS\u017f]|%%|\{/")  # much quicker to look for
_FENCED = re.compile(r"^[ \t>]*(```|~~~).*?(?:^[ \t>]*\1|\Z)", re.DOTALL | re.MULTILINE)
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00\ufeff\u200b]")
_WIKILINK = re.compile(r"!?\[\[([^\[\]\n]{1,200})\]\]")
_PLAIN_WORDS = re.compile(r"[a-z]+(?: [a-z]+)*")
# No sentence ends within one of these.
_UNBROKEN = re.compile(
    rf"`[^`]{{1,300}}`|{_WIKILINK.pattern}|\[[^\[\]]{{1,200}}\](?:\([^()\s]{{0,500}}\)|\[)"
)
_MARKUP = re.compile(r"[*_`\[<\\&~]|://")
_LEFTOVER = re.compile(r"\[\^[^\]\s]{1,40}\]|(?<=\])\[[^\[\]]{0,60}\]|\{#[\w-]+\}|\s\^[\w-]+\Z")
# A form's prompt, or an answer that was typed inside its braces. It can be quoted, and no more.
_PROMPT = re.compile(r"\{\{\s*([A-Z][a-z]*(?: [\w(][^\s{}|=%$]*){3,100})\s*\}\}")
# A link's target, as Hugo and Jekyll have it: `{{< ref "wise" >}}`, `{% link wise.md %}`.
_PAGE_TAG = re.compile(r'(?<=\]\()\{\{?[<%] ?(?:relref|ref|link) "?([^\s"{}]{1,200})"? ?[>%]\}\}?')
# A blank of a form that nobody has filled in: "Owner: [Full name]".
_BLANK = re.compile(r"(?:\A|: )\[[\w /]{0,30}\bname\b[\w /]{0,30}\]", re.IGNORECASE)
_TEMPLATE = re.compile(r"\{\{[^{}]{0,200}\}\}|\{%[^{}]{0,200}%\}")
_URL = re.compile(r"\bhttps?://[^\s<>)\]]*[\w/]")
# An address with no path names a site.
_HOME_PAGE = re.compile(r"\bhttps?://(?:www\.)?([a-z][\w-]*(?:\.[\w-]+)+)/?(?![\w/:?#%-]|\.\w)")
_STRIKING = re.compile(r"<(?:s|del|strike)\b", re.IGNORECASE)
# "~~Oracle~~ Postgres" is a correction, but "~~Oracle~~ Removed" is a remark.
_CORRECTED = re.compile(
    r"(?:~~|<(?:s|del|strike)>)[^\s~<]{1,40}(?: [^\s~<]{1,40}){0,2}(?:~~|</(?:s|del|strike)>)"
    r"(?: ?<ins>| (?=[A-Z])(?!(?:\w+ed|No|None|Not|Now|Gone|Done)\b|TBD|TODO|DONE|N/A))"
)
_TICKED = re.compile(r"\A:\w+_check_mark: ")
# Any other emoji before an item may be a cross. One word between colons may be a field's label.
_CROSSED_OUT = re.compile(r"[❌🚫⛔]|:(?:x|[a-z]+_\w+):")
_RAISED = re.compile(r"<sup>[^<]{0,8}</sup>", re.IGNORECASE)
_TOKENS_OF_A_LINK = 3
_SPARE_TOKENS = 10_000
_INLINE_NESTING = 4  # each unclosed bracket costs this many scans
_NOT_A_BREAK = re.compile(r"[^\r\n]")
_STOP = re.compile(r"[.!?。！？\r\n]")


@cache
def parser(nesting: int = 100) -> MarkdownIt:
    """Indentation makes no code, since plain texts indent their prose. Tags hide no Markdown."""
    markdown = MarkdownIt("js-default", {"html": True, "maxNesting": nesting})
    markdown.disable(["code", "html_block"])
    markdown.block.ruler.at("table", _bounded_table, {"alt": ["paragraph", "reference"]})
    markdown.block.ruler.before(
        "table", "checkpoint", _checkpoint, {"alt": ["paragraph", "blockquote"]}
    )
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]  # nothing is rendered
    return markdown


def _checkpoint(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A rule that matches nothing, and is tried on nearly every line."""
    checkpoint()
    return False


def _bounded_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Short rows are padded, so a small text could otherwise fill the memory with empty cells."""
    has_room = len(state.tokens) < len(state.src) + _SPARE_TOKENS
    return has_room and table(state, start, end, silent)


def visible(text: str) -> str:
    """The text with spaces in place of what no reader sees, so that all keeps its position."""

    def blank(match: re.Match[str]) -> str:
        return _NOT_A_BREAK.sub(" ", match[0])

    text = _CONTROL.sub(blank, text)
    checkpoint()
    if not _MAY_HIDE.search(text):
        return text
    parts, position = [], 0
    fence, hidden = _FENCED.search(text), _HIDDEN.search(text)
    while hidden:
        if fence and fence.start() < hidden.start():
            parts.append(text[position : fence.end()])
            position = fence.end()
        else:
            parts += text[position : hidden.start()], blank(hidden)
            position = hidden.end()
        if fence and fence.start() < position:
            fence = _FENCED.search(text, position)
        if hidden.start() < position:
            hidden = _HIDDEN.search(text, position)
    return "".join(parts) + text[position:]


def without_inner_stops(paragraph: str) -> str:
    """For finding its sentences: of the same length, with no stop inside code or a link."""
    return _UNBROKEN.sub(lambda match: _STOP.sub("x", match[0]), paragraph)


class Inline:
    def __init__(self, location: Location, references: Mapping[str, Any] | None = None) -> None:
        self._location = location
        self._environment = {"references": references or {}}

    def line(self, markup: str) -> Line:
        checkpoint()
        prompt = _PROMPT.fullmatch(markup := " ".join(markup.split()))
        markup = _PAGE_TAG.sub(r"\1", markup) if "{" in markup else markup
        markup = prompt[1] if prompt else " ".join(_TEMPLATE.sub("; ", markup).split())
        markup = _CORRECTED.sub("", markup) if "~~" in markup or "</" in markup else markup
        markup = _TICKED.sub("", markup)
        struck = bool(prompt or _CROSSED_OUT.match(markup))
        if not _MARKUP.search(markup):
            return Line(bracketed(markup), struck=struck)
        links: dict[str, tuple[str, ...]] = {}
        names: list[str] = []
        (parsed,) = parser(_INLINE_NESTING).parseInline(_RAISED.sub("", markup), self._environment)
        text = _LEFTOVER.sub("", self._seen(parsed.children or [], links, names))
        text = _WIKILINK.sub(lambda match: _wikilink(match[1], links), text)
        text = _HOME_PAGE.sub(r"\1", text) if "://" in text else text
        struck |= "~~" in markup or bool(_STRIKING.search(markup) or _BLANK.search(text))
        return Line(bracketed(" ".join(text.split())), links, struck, tuple(names))

    def _seen(
        self, tokens: list[Token], links: dict[str, tuple[str, ...]], names: list[str]
    ) -> str:
        parts: list[str] = []
        opened, target = 0, ""
        for token in tokens:
            if token.type == "link_open":
                opened, target = len(parts), str(token.attrs["href"])
            elif token.type == "link_close":
                label = "".join(parts[opened:]).replace("`", "").strip()
                if target.startswith("#") and len(tokens) <= _TOKENS_OF_A_LINK:
                    return ""  # an entry in a table of contents
                if target.startswith("mailto:") and opened:
                    parts[opened:] = [f"({label})" if "@" in label or label.islower() else label]
                elif label and "://" not in label and is_named_by(label, target):
                    links[label] = repository_keys(label)
                    names.append(label)
                elif label:
                    links[label] = self._location.keys_of_link(target)
            elif token.type == "code_inline":
                parts.append(f"`{token.content.replace('`', '')}`")
            elif token.type == "text":
                parts.append(token.content)
            elif token.type in ("s_open", "s_close"):
                parts.append("; ")
            elif token.type == "html_inline":
                parts.append(_tag(token.content))
        return "".join(parts)


def words_seen(line: Line) -> str:
    """An address's parts are no words of its sentence."""
    return _URL.sub(" ", line.text) if "://" in line.text else line.text


def _tag(tag: str) -> str:
    name = re.split(r"[\s/>]", tag.lstrip("</"))[0].lower()
    return {
        "br": ", ",
        "code": "`",
        "b": "",
        "i": "",
        "em": "",
        "strong": "",
        "del": "; ",
        "s": "; ",
    }.get(name, " ")


def _wikilink(inside: str, links: dict[str, tuple[str, ...]]) -> str:
    """Editors differ on `[[page|label]]` and `[[label|page]]`, so either part may be the page."""
    parts = [part for part in (one.partition("#")[0].strip() for one in inside.split("|")) if part]
    if not parts:
        return inside.lstrip("#")
    if PICTURE.search(parts[0]):
        return " "  # what follows its name is its size or place
    label = min(reversed(parts), key=lambda part: "/" in part or ("." in part and " " not in part))
    label = parts[0] if label.startswith("the ") else label
    label = label.rpartition("/")[2] or label
    pages = [key for part in parts for key in wiki_keys(part)]
    # In "it [[Fall of Oslo|failed]]" the words name nothing, unless their page does.
    is_wording = label != parts[0] and parts[0][0].isupper() and _PLAIN_WORDS.fullmatch(label)
    links[label] = (name_key(parts[0]), *pages) if is_wording else (*pages, name_key(label))
    return label
