"""Measures each row beside its baseline, and prints a Markdown table. Run it on a quiet machine."""

import argparse
from collections.abc import Callable, Iterator
from itertools import chain

from benchmarks import (
    add_speed,
    conversation_speed,
    graph_scale,
    graph_speed,
    growth,
    search_speed,
    soak,
    start_speed,
)
from benchmarks.harness import Row, print_rows

SPEED: dict[str, Callable[[], Iterator[Row]]] = {
    "search": search_speed.rows,
    "chain": graph_speed.rows,
    "scale": graph_scale.rows,
    "add": add_speed.rows,
    "start": start_speed.rows,
    "conversation": conversation_speed.rows,
}
ALL: dict[str, Callable[[], Iterator[Row]]] = {**SPEED, "growth": growth.rows, "soak": soak.rows}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument(
    "names", nargs="*", help=f"of {', '.join(ALL)}; by default all but the last two"
)
names = parser.parse_args().names or SPEED
if unknown := set(names) - set(ALL):
    parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
print_rows(chain.from_iterable(ALL[name]() for name in names))
