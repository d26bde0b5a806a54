"""`query`: what depends on an entity, who owns it, or all that is near it, as a tree."""

from collections import defaultdict
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from gateway.cli.citations import describe_grounding, show_quote
from gateway.cli.exits import Exit, Failure
from gateway.cli.options import AsJson, GraphDataset, GraphUser
from gateway.cli.reporting import reported
from gateway.cli.terminal import Span, count, glyph, note, say

if TYPE_CHECKING:
    from gateway.cli.remote import Json, Reply

# Below this level the tree stops moving right, so that a long chain stays readable.
_DEEPEST_INDENT = 8
_WAYS = {"out": "outwards", "in": "inwards", "both": "either way"}


class Kind(StrEnum):
    DEPENDENCY = "dependency"
    OWNERSHIP = "ownership"
    CAUSE = "cause"
    PART = "part"
    REPLACEMENT = "replacement"
    OTHER = "other"


@reported
def query(
    question: Annotated[
        str, typer.Argument(metavar="QUESTION", help="A question that names an entity, or a name.")
    ],
    dataset: GraphDataset = None,
    user: GraphUser = None,
    direction: Annotated[
        Literal["out", "in", "both"] | None,
        typer.Option(help="out: what it needs, owns or causes. in: the reverse."),
    ] = None,
    kinds: Annotated[
        list[Kind] | None,
        typer.Option(
            "--kind",
            "--kinds",
            metavar="KIND",
            help=f"Follow only links of this kind: {', '.join(Kind)}. May be repeated.",
        ),
    ] = None,
    max_depth: Annotated[int | None, typer.Option(min=0, help="How many links away to go.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="The most entities to show.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what depends on an entity, who owns it, and so on.

    A clear question, such as "What breaks if Redis goes down?", sets the kind and the direction
    of the links to follow. A name alone gives all its links. It exits 3 if it finds no link.
    """
    from gateway.cli.graphs import ask_graph, dataset_hint, lacks_cognee
    from gateway.cli.remote import Remote, in_our_terms

    where = {"dataset": dataset, "user": user}
    options = {"direction": direction, "kinds": kinds or None, "max_depth": max_depth}
    with Remote() as remote:
        reply = ask_graph(remote, "query", query=question, limit=limit, **where, **options)
        found = reply.result
        if not found["entities"]:
            nearest = [f"Nearest: {', '.join(found['suggestions'])}"] * bool(found["suggestions"])
            notes = *nearest, *reply.warnings, *dataset_hint(remote, reply)
            status = Exit.UNREACHABLE if lacks_cognee(reply) else Exit.NOT_FOUND
            failure = Failure(in_our_terms(reply.reason), status, *notes)
            failure.document = reply.envelope
            raise failure
    if as_json:
        reply.print()
    else:
        _show(reply)
    raise typer.Exit(
        Exit.OK if found["relationships"] or not found["max_depth"] else Exit.NOT_FOUND
    )


def _show(reply: "Reply") -> None:
    found = reply.result
    tree = _Tree(found)
    for entity in found["entities"]:
        if entity["depth"] == 0:
            say((entity["name"], "bold"))
            tree.show_below(entity["id"])
    say()
    links = count(len(found["relationships"]), "link") if found["relationships"] else "No links"
    kinds = " and ".join(found["kinds"]) or "all"
    way = _WAYS.get(found["direction"], found["direction"])
    say(f"{links}. Followed {kinds} links {way}, to a depth of {found['max_depth']}.")
    for joined in found["joined_names"]:
        if joined["entity"] in found["matched_entities"]:
            say((f"Taken as one: {' = '.join((joined['entity'], *joined['names']))}", "dim"))
    reply.warn()
    if found["relationships"]:
        note("These are the links that were read or declared; the texts may say more.")


class _Tree:
    """Each link is shown once, under the end from which it was followed."""

    def __init__(self, found: "Json") -> None:
        self._entities = {entity["id"]: entity for entity in found["entities"]}
        self._below: dict[str, dict[str, list[Json]]] = defaultdict(lambda: defaultdict(list))
        for link in found["relationships"]:
            near, far = link["from_id"], link["to_id"]
            if found["direction"] == "both":
                near, far = sorted((near, far), key=lambda end: self._entities[end]["depth"])
            elif (found["direction"] == "in") != link["inverse"]:
                near, far = far, near
            self._below[near][far].append(link)

    def show_below(self, entity_id: str, margin: str = "") -> None:
        depth, branches = self._entities[entity_id]["depth"], self._below.pop(entity_id, {})
        for number, (far, links) in enumerate(branches.items(), 1):
            is_last = number == len(branches)
            fork = glyph("└─ ", "`- ") if is_last else glyph("├─ ", "|- ")
            inner = margin + ("   " if is_last else glyph("│  ", "|  "))
            goes_on = self._entities[far]["depth"] > depth and far in self._below
            say((margin + fork, "dim"), (self._entities[far]["name"], "bold"))
            for link in links:
                _show_link(link, (inner + (glyph("│ ", "| ") if goes_on else "  "), "dim"))
            if goes_on:
                self.show_below(far, inner if depth < _DEEPEST_INDENT else margin)


def _show_link(link: "Json", margin: Span) -> None:
    relation = link["relationship"].replace("_", " ")
    say(margin, f"{link['from']} ", (relation, "cyan"), f" {link['to']}")
    show_quote(link["grounding"], margin, "  ")
    say(margin, "  ", *describe_grounding(link))
