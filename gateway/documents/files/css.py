"""The part of CSS that changes what a page says: what is hidden, struck, raised or set apart."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import cssselect2
import tinycss2

Style = dict[str, str]

_ZERO = re.compile(r"0*\.?0+(?:[a-z]+|%)?")
_FAR_OFF = re.compile(r"-(?:\d{4}|999)")
_CLIPPED_AWAY = re.compile(r"rect\((?:[01](?:px)?[, ]*){4}\)")
_ON_A_SCREEN = re.compile(r"\s*(?:(?:only )?screen|all|)\s*(?:,.*)?|.*,\s*(?:screen|all)\s*")
# A condition is judged as on a wide screen.
_WIDE = re.compile(r"\s*(?:(?:only )?(?:screen|all) and )?\(min-width:[^()]*\)\s*")
_WATCHED = re.compile(
    "display|visibility|opacity|text-decoration|vertical-align|font-size|white-space|mso-|overflow"
    "|(?:max-)?height|left|text-indent|clip"
)


class Stylesheet:
    def __init__(self, sheets: Iterable[tuple[str, str]]) -> None:
        """Takes the text of each `<style>`, with its `media`."""
        self._matcher = cssselect2.Matcher()
        self._is_empty = True
        for text, media in sheets:
            if _applies(media):
                self._add(tinycss2.parse_stylesheet(text, True, True))

    def style_of(self, element: Any) -> Style:
        """Of a `cssselect2.ElementWrapper`."""
        matches = [] if self._is_empty else self._matcher.match(element)
        declared = [one for *_, pseudo, payload in matches if not pseudo for one in payload]
        if own := element.etree_element.get("style"):
            declared += _declarations(own)
        return {name: value for _, name, value in sorted(declared, key=lambda one: one[0])}

    def _add(self, rules: Iterable[Any]) -> None:
        for rule in rules:
            if rule.type == "qualified-rule" and (declared := _declarations(rule.content)):
                with suppress(cssselect2.SelectorError):  # a browser skips the rule too
                    for selector in cssselect2.compile_selector_list(rule.prelude):
                        self._matcher.add_selector(selector, declared)
                        self._is_empty = False
            elif rule.type == "at-rule" and rule.content:
                keyword, condition = rule.lower_at_keyword, tinycss2.serialize(rule.prelude)
                if keyword == "layer" or (keyword == "media" and _applies(condition)):
                    self._add(tinycss2.parse_rule_list(rule.content, True, True))


def is_removed(style: Style) -> bool:
    """Whether nothing in the element can be seen, whatever its children say."""
    is_flat = any(is_zero(style.get(name, "")) for name in ("height", "max-height"))
    return (
        style.get("display") == "none"
        or style.get("mso-hide") == "all"
        or any(_FAR_OFF.match(style.get(name, "")) for name in ("left", "text-indent"))
        or is_zero(style.get("opacity", ""))
        or _CLIPPED_AWAY.fullmatch(style.get("clip", "")) is not None
        or (is_flat and style.get("overflow") == "hidden")
    )


def is_zero(value: str) -> bool:
    return _ZERO.fullmatch(value) is not None


def _applies(media: str) -> bool:
    return bool(_ON_A_SCREEN.fullmatch(media.lower()) or _WIDE.fullmatch(media.lower()))


def _declarations(source: Any) -> list[tuple[bool, str, str]]:
    return [
        (
            one.important,
            one.lower_name.removesuffix("-line"),
            tinycss2.serialize(one.value).strip().lower(),
        )
        for one in tinycss2.parse_blocks_contents(source, True, True)
        if one.type == "declaration" and _WATCHED.match(one.lower_name)
    ]
