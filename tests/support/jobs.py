"""Jobs for the dataset `notes`."""

from tests.support.gateway import eventually


def notes(count, word="service"):
    return [{"text": f"Team {n} owns {word} {n}.", "source": f"{n}.md"} for n in range(count)]


def submit(gateway, texts, headers=None, **fields):
    return gateway.post(
        "/v1/jobs", headers, **{"dataset": "notes", "dry_run": False} | fields, texts=texts
    )


def stored(fake):
    return sorted(item.text for item in fake.dataset("notes").items.values())


def settled(gateway):
    eventually(lambda: not gateway.get("/v1/datasets", dataset="notes").warns("partial"))
