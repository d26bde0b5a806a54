"""Equations, in Office's notation or in MathML, as one line of plain text: `(a+b)/2`, `x^2`."""

import re
from collections.abc import Callable, Sequence
from xml.etree.ElementTree import Element

from gateway.documents.files.runs import lowered, raised

# Invisible operators: a function's application, times, a comma and plus.
_INVISIBLE = {0x2061: " ", 0x2062: "", 0x2063: ",", 0x2064: "+"}
_ATOM = re.compile(r"(?:\d+(?:\.\d+)?|[^\W\d])(?:[₀-₉]+|\^\w+)?|\([^()]*\)")
_PRODUCT = re.compile(r"[\w.^]+|\([^()]*\)")
_ACCENTS = {"^": "\u0302", "ˆ": "\u0302", "¯": "\u0304", "‾": "\u0304", "→": "\u20d7"}
_ACCENTS |= {"~": "\u0303", "˜": "\u0303", "˙": "\u0307"}


def office_math(element: Element) -> str:
    """Of a tree whose names have no namespaces."""
    return _tidy(_office(element))


def mathml(element: Element) -> str:
    return _tidy(_mathml(element))


def _tidy(text: str) -> str:
    return " ".join(text.translate(_INVISIBLE).split()).replace(" (", "(")


def _office(element: Element) -> str:
    def part(name: str) -> str:
        return "".join(map(_office, element.findall(name))).strip()

    def option(name: str, default: str) -> str:
        found = element.find(f"{element.tag}Pr/{name}")
        return default if found is None else found.get("val", "")

    def each(name: str) -> list[str]:
        return [_office(child) for child in element.findall(name)]

    def scripts(base: str) -> str:
        return _scripts(base, part("sub"), part("sup"))

    forms: dict[str, Callable[[], str]] = {
        "t": lambda: element.text or "",
        "f": lambda: fraction(part("num"), part("den"), has_bar=option("type", "") != "noBar"),
        **dict.fromkeys(("sSup", "sSub", "sSubSup"), lambda: scripts(part("e"))),
        "sPre": lambda: scripts("") + part("e"),
        "rad": lambda: _root(part("e"), part("deg")),
        "nary": lambda: f"{scripts(option('chr', '∫'))} {part('e')}",
        "d": lambda: (
            option("begChr", "(") + option("sepChr", "|").join(each("e")) + option("endChr", ")")
        ),
        "func": lambda: f" {part('fName')} {part('e')}",
        "limLow": lambda: _scripts(part("e"), part("lim"), ""),
        "limUpp": lambda: _scripts(part("e"), "", part("lim")),
        "acc": lambda: _grouped(part("e")) + option("chr", "\u0302"),
        "bar": lambda: _grouped(part("e")) + "\u0304",
        "m": lambda: f"[{'; '.join(each('mr'))}]",
        "mr": lambda: ", ".join(each("e")),
        "eqArr": lambda: "; ".join(each("e")).replace("&", ""),
        "oMathPara": lambda: "; ".join(each("oMath")),
        **dict.fromkeys(("del", "moveFrom", "phant"), str),
    }
    if element.tag in forms:
        return forms[element.tag]()
    return _sequence([(_office(child), child.tag) for child in element])


def _mathml(element: Element) -> str:
    name = _name(element)
    if name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    parts = [_mathml(child) for child in element]
    first, second, third = (part.strip() for part in [*parts, "", "", ""][:3])
    row = _sequence(list(zip(parts, map(_name, element), strict=True)))
    forms: dict[str, Callable[[], str]] = {
        "mfrac": lambda: fraction(first, second, has_bar=element.get("linethickness") != "0"),
        "msup": lambda: _scripts(first, "", second),
        "mover": lambda: (
            _grouped(first) + _ACCENTS[second]
            if second in _ACCENTS
            else _scripts(first, "", second)
        ),
        **dict.fromkeys(("msub", "munder"), lambda: _scripts(first, second, "")),
        **dict.fromkeys(("msubsup", "munderover"), lambda: _scripts(first, second, third)),
        "msqrt": lambda: _root(row, ""),
        "mroot": lambda: _root(first, second),
        "mfenced": lambda: element.get("open", "(") + ", ".join(parts) + element.get("close", ")"),
        "mtable": lambda: f"[{'; '.join(parts)}]",
        "mtr": lambda: ", ".join(parts),
        "mspace": lambda: " ",
        "mtext": lambda: f" {element.text or ''} ",
    }
    return forms[name]() if name in forms else (element.text or "").strip() + row


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def _sequence(parts: Sequence[tuple[str, str]]) -> str:
    """Keeps a fraction or a script apart from its neighbours: `(1/2)x` and `x^2 y`."""
    shown = [part for part in parts if part[0]]
    text = ""
    for at, (part, kind) in enumerate(shown):
        is_followed = at + 1 < len(shown) and re.match(r"[\w(√]", shown[at + 1][0])
        if kind in ("f", "mfrac") and (is_followed or text[-1:].isalnum()):
            part = f"({part})"
        elif is_followed and re.search(r"[\^_√][-−+]?[\w.]+\Z", part):
            part += " "
        text += part
    return text


def fraction(above: str, below: str, *, has_bar: bool = True) -> str:
    if not has_bar:
        return f"{above}; {below}"
    return f"{above if _PRODUCT.fullmatch(above) else f'({above})'}/{_grouped(below)}"


def _scripts(base: str, below: str, above: str) -> str:
    base = f"({base})" if re.fullmatch(r"[^(\[].*[-+−/^].*", base) else base
    above = {"∘": "°", "": ""}.get(above, above if above in "°′″" else raised(above))
    return base + (below and lowered(below)) + above


def _root(radicand: str, degree: str) -> str:
    return f"{_grouped(radicand)}^(1/{_grouped(degree)})" if degree else f"√{_grouped(radicand)}"


def _grouped(text: str) -> str:
    return text if _ATOM.fullmatch(text) else f"({text})"
