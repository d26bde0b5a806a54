"""What a whole document is about, what else it goes by, and its status."""

import re

from gateway.documents.builder import Scope
from gateway.documents.prose import Prose
from gateway.documents.records import Mapping
from gateway.documents.sources import PATH, Location
from gateway.text.extractor import DOCUMENT, Confidence, Line, Name, named
from gateway.text.names import name_key

# "21. Multi-cluster", "ADR-0021: One cluster", `021-multi-cluster`.
_NUMBERED = re.compile(
    r"(?:([A-Za-z]{2,8})[ -]?)?(\d{1,4})(?:[.:)]?\s+[-–—]?\s*|[-_])(?=[^\W\d])(.+)"
)
# "2024-03-13 Redis outage", "INC-2024-001 - Redis outage".
_DATED = re.compile(r"(?:\d{4}-\d\d-\d\d|(?P<code>[A-Z]+-?\d+-\d+))\W+(?P<rest>\w.*)")
_A_YEAR = re.compile(r"(?:19|20)\d\d[-_ ]")
_STATUS = re.compile(r"^[#*_\s|>-]{0,12}status\b[\W_]{0,40}(\w+)", re.IGNORECASE | re.MULTILINE)
_DECISION = re.compile(r"^#{1,6} +decision\b", re.IGNORECASE | re.MULTILINE)
IN_FORCE = ("accepted", "approved", "adopted", "decided", "done", "implemented")


def about_document(
    prose: Prose, location: Location, title: Line | None, front_matter: Mapping | None
) -> Scope:
    """Notes the subject with the builder, and gives the scope of the whole text."""
    builder = prose.builder
    given = front_matter.name if front_matter else None
    titles = [line for line in (given and prose.inline.line(given), title) if line]
    found = [name for line in titles if (name := _titled(prose, line, location))]
    of_path = _titled(prose, Line(location.name), location) if location.name else None
    if of_path and location.is_about_its_folder and all(one.type == DOCUMENT for one in found):
        found.insert(0, of_path)
    elif of_path and (found or not any(builder.extractor.heading(t).tentative for t in titles)):
        found.append(of_path)
    if not found:
        return Scope()
    subject = found[0]
    # A file's name that only says what kind of page it is: `team.md`, `setup.md`.
    nameless = of_path is not None and of_path.type == DOCUMENT and " " not in of_path.label
    nameless = nameless and builder.extractor.is_common(location.name)
    # A report in `2024-03-13-ledger-db.md` is not the ledger-db, though it can be found as that.
    dated = _DATED.fullmatch(location.name) if len(found) > 1 else None
    others = [name.label for name in found if not ((nameless or dated) and name is of_path)]
    others += front_matter.aliases if front_matter else []
    if (
        subject.type == DOCUMENT
        and builder.extractor.is_common(subject.label)
        and " " not in subject.label
    ):
        # Each folder's "Setup" is another page.
        subject = Name(
            subject.label, name_key(location.path or subject.label), subject.confidence, DOCUMENT
        )
    builder.subject = subject
    for key in (name_key(location.name), PATH + name_key(dated["rest"])) if dated else ():
        builder.add_alias(key, subject)
    has_status = bool(_STATUS.search(builder.text))
    for key in (*location.keys, *(key for label in others for key in _keys(label, has_status))):
        builder.add_alias(key, subject)
    return Scope((subject,), (subject.label,) if given and not title else ())


def status_of(text: str, front_matter: Mapping | None) -> str:
    """A decision record's, in one lower-case word. One that gives none counts as accepted."""
    stated = front_matter.text_of("status") if front_matter else None
    status = stated or (match[1] if (match := _STATUS.search(text)) else "")
    return "".join(status.lower().split()[:1]) or ("accepted" if _DECISION.search(text) else "")


def _titled(prose: Prose, line: Line, location: Location) -> Name | None:
    bare = without_number(line, location)
    subject = prose.builder.extractor.heading(bare, is_title=True).subject
    # Two records may have one title, and only their numbers or dates keep them apart.
    is_a_record = bare != line or (_A_YEAR.match(location.stem) and " " in line.text)
    return named(line.text, Confidence.SUBJECT, DOCUMENT) if subject and is_a_record else subject


def without_number(title: Line, location: Location) -> Line:
    """ "12 Angry Men" is no record's number, unless its file is numbered alike."""
    if dated := _DATED.fullmatch(title.text):
        return title._replace(text=dated["rest"])
    match = _NUMBERED.fullmatch(title.text)
    if match is None or (match[1] and not match[1].isupper()):
        return title
    marked = title.text[match.end(2)] in ".:)" or match[2].startswith("0")
    alike = re.match(rf"\D{{0,9}}0*{int(match[2])}\D", location.stem)
    return title._replace(text=match[3]) if marked or alike else title


def _keys(label: str, has_status: bool) -> list[str]:
    keys = [name_key(label)]
    if dated := _DATED.fullmatch(label):
        keys += [name_key(dated["rest"]), *([name_key(dated["code"])] if dated["code"] else [])]
    if (match := _NUMBERED.fullmatch(label)) and (match[1] or "ADR").isupper():
        keys.append(name_key(match[3]))
        series = [match[1]] if match[1] else ["ADR", "decision"] * has_status
        number = int(match[2])
        cited = [name_key(f"{one} {number:0{width}}") for one in series for width in (1, 3, 4)]
        keys += (*cited, *(PATH + key for key in cited))
    return keys
