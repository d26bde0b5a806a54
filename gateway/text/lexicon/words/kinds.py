"""The wordings of each kind of relation, beyond the standard relations and their synonyms.

A wording is a verb or a noun, and perhaps a preposition. "stores in" also stands for "stores its
files in" and "is stored in". One in the past, such as "used in", stands only for the passive.
`~` marks one that runs against its kind's direction.
"""


def _listed(text: str) -> tuple[str, ...]:
    return tuple(" ".join(wording.split()) for wording in text.split(","))


WORDINGS: dict[str, tuple[str, ...]] = {
    "dependency": _listed("""
        consumes, queries, invokes, accesses, extends, wraps, embeds, loads, mounts, polls, reads,
        fetches, retrieves, leverages, utilises, utilizes, inherits from, derives from, builds on,
        waits on, waits for, runs image, runs in, runs with, runs against, runs under, executes on,
        reads from, fetches from, loads from, gets from, pulls from, retrieves from, consumes from,
        receives from, imports from, ingests from, streams from, downloads from, obtains from,
        takes from, requests from, serves from, renders from, syncs from, replicates from,
        writes to, sends to, posts to, pushes to, publishes to, saves to, logs to, ships to,
        exports to, uploads to, forwards to, passes to, routes to, proxies to, streams to, emits to,
        syncs to, replicates to, backs to, indexes to, persists to, delegates to, migrates to,
        deploys to, connects to, talks to, speaks to, subscribes to, listens to, calls to, binds to,
        stores in, keeps in, saves in, persists in, caches in, records in, queues in, looks in,
        serializes in, redirects to, hooked to, sends with, logs in with, communicates with,
        integrates with, interacts with, authenticates with, signs in with, authenticates against,
        validates against, sits behind, hosts in, deploys in, installed in, based on, built with,
        built from, deployed with, managed with, managed in, provisioned with, generated with,
        configured in, mounted from, hosted with, client of, user of, dependent of, dependant of,
        subscriber of, subscriber to, downstream of, downstream from, plugin of, plugin for,
        frontend for,
        ~hosts, ~powers, ~backs, ~serves, ~provides, ~supplies, ~feeds, ~enables, ~blocks, ~runs,
        ~underpins, ~provides to, ~provides for, ~supplies to, ~feeds to, ~serves to, ~hosts for,
        ~used in, ~used for, ~required for, ~required in, ~needed for, ~needed in, ~imported to,
        ~dependency of, ~dependency for, ~prerequisite of, ~prerequisite for, ~requirement of,
        ~upstream of, ~upstream from, ~provider of, ~provider for, ~host of, ~blocker for,
        ~backend of, ~backend for, ~database of, ~database for, ~datastore of, ~cache for,
        ~storage of, ~storage for, ~queue for, ~platform for, ~infrastructure for, ~runtime of
    """),
    "ownership": _listed("""
        maintains, leads, heads, directs, chairs, oversees, operates, administers, supervises,
        governs, stewards, looks after, takes care of, accountable for, call for, contact for,
        contact of, lead of, lead for, owner for, maintainer for, manager for, admin of,
        administrator of, steward of, custodian of, assignee of, codeowner of, team of, dri of,
        dri for,
        ~has on call, ~responsibility of, ~assigned to
    """),
    "cause": _listed("""
        causes, induces, provokes, breaks, crashes, affects, impacts, disrupts, degrades, exhausts,
        overloads, leads to, results in, contributes to, causes for, causes in, causes of,
        takes down, brings down, trigger of, reason for,
        ~results from, ~stems from, ~arises from, ~due to, ~because of, ~effect of, ~consequence of,
        ~result of, ~symptom of, ~traced to, ~attributed to
    """),
    "part": _listed("""
        member of, component of, module of, submodule of, subsystem of, subset of, section of,
        subcategory of, division of, portion of, child of, included in, contained in, sits in,
        ~contains, ~includes, ~comprises, ~consists of, ~composed of, ~made of, ~made up of,
        ~parent of, ~split to, ~divided to
    """),
    "replacement": _listed("""
        replaces, supersedes, succeeds, supplants, obsoletes, deprecates, replacement for,
        replacement of, successor to, renamed from,
        ~replaced with, ~replaced to, ~superseded with, ~renamed to, ~renamed as, ~deprecated for,
        ~retired for, ~dropped for, ~rejected for, ~swapped for, ~decommissioned for
    """),
    # They look like one of the others.
    "other": _listed("connected to, published, fired, published in, married to, reports to"),
}

# What a person or a team does so is theirs: "Ada runs the club", but "the host runs Postgres".
OWNING_IF_PEOPLE = _listed("runs, supports, handles, assigned to")
# Whatever the verb, what follows one of these is needed for it.
MEANS = frozenset({"via", "using", "through"})
