"""Signs that a page draws as shapes, and not as letters: bullets and the bars of fractions."""

from dataclasses import replace

from gateway.documents.files.equations import fraction
from gateway.documents.files.pdf.lines import Box, Glyph, Line
from gateway.documents.files.runs import inline

# In ems.
_WIDEST_BULLET, _WIDEST_BULLET_GAP = 0.5, 1.6
_WIDEST_BAR, _BAR_OVERHANG = 15, 0.35
_HIGHEST_NUMERATOR, _LOWEST_DENOMINATOR, _TOUCHING = 1.1, 1.2, 0.25
_MOST_SHAPES = 300  # beyond this, the page is a drawing


def with_bullets(glyphs: list[Glyph], dots: list[Box]) -> list[Glyph]:
    """A dot that stands just before the start of a line is its bullet."""
    for dot in dots if len(dots) <= _MOST_SHAPES else ():
        y = (dot.top + dot.bottom) / 2
        level = [(at, g) for at, g in enumerate(glyphs) if 0.1 < (g.y - y) / g.font.size < 0.6]
        near = [
            (at, g)
            for at, g in level
            if abs(g.middle[0] - dot.right) < _WIDEST_BULLET_GAP * g.font.size
        ]
        if not near:
            continue
        at, first = min(near, key=lambda one: one[1].left)
        if dot.right < first.left and dot.right - dot.left < _WIDEST_BULLET * first.font.size:
            bullet = replace(first, text="•", left=dot.left, right=dot.right)
            glyphs[at : at + 1] = bullet, replace(first, after_space=True)
    return glyphs


def with_fractions(glyphs: list[Glyph], rules: list[Box]) -> tuple[list[Glyph], list[Box]]:
    """Each fraction as one glyph, `a/b`; and the rules that are no fraction's bar."""
    widest = _WIDEST_BAR * max((glyph.font.size for glyph in glyphs), default=0)
    bars = {rule for rule in rules if rule.bottom - rule.top < rule.right - rule.left < widest}
    taken = set()
    # The shortest first, since a fraction may hold another.
    for bar in sorted(bars, key=lambda one: (one.right - one.left, one))[:_MOST_SHAPES]:
        places = [at for at, glyph in enumerate(glyphs) if _is_at(glyph, bar)]
        # A fraction is drawn in one go, unlike an underlined word and the line below it.
        if not places or places[-1] - places[0] >= len(places):
            continue
        start, end = places[0], places[-1] + 1
        over = [glyph for glyph in glyphs[start:end] if glyph.y < bar.top]
        under = [glyph for glyph in glyphs[start:end] if glyph.y >= bar.top]
        # It stands in a line, unlike an underlined title over its subtitle.
        beside = [*glyphs[max(start - 1, 0) : start], *glyphs[end : end + 1]]
        level = [g for g in beside if 0 < g.y - bar.top < g.font.size / 2 and _gap(g, bar) < 1]
        if over and under and level and _are_set_on([Line(over), Line(under)], bar):
            text = fraction(inline(Line(over).runs), inline(Line(under).runs))
            if any(glyph.text.isalnum() and _gap(glyph, bar) < _TOUCHING for glyph in level):
                text = f"({text})"
            glyphs[start:end] = [Glyph(text, bar.left, bar.right, level[0].y, level[0].font)]
            taken.add(bar)
    return glyphs, [rule for rule in rules if rule not in taken]


def _is_at(glyph: Glyph, bar: Box) -> bool:
    depth = (glyph.y - bar.top) / glyph.font.size
    return -_HIGHEST_NUMERATOR < depth < _LOWEST_DENOMINATOR and (
        bar.left < glyph.middle[0] < bar.right
    )


def _gap(glyph: Glyph, bar: Box) -> float:
    return max(glyph.left - bar.right, bar.left - glyph.right) / glyph.font.size


def _are_set_on(parts: list[Line], bar: Box) -> bool:
    """Both are centred on the bar, and the wider is as long as it."""
    slack = _BAR_OVERHANG * parts[0].size
    margins = [(part.left - bar.left, bar.right - part.right) for part in parts]
    return min(map(max, margins)) < slack and all(abs(a - b) < slack for a, b in margins)
