"""Lists of general English words. The rules that read them are one folder up."""


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def phrases(listing: str) -> frozenset[str]:
    """Those between commas."""
    return frozenset(phrase.strip() for phrase in listing.split(","))


def pairs(listing: str) -> dict[str, str]:
    """`a=b c=d_e` as a mapping; `_` stands for a space."""
    entries = (entry.replace("_", " ").split("=") for entry in listing.split())
    return {entry[0]: entry[1] for entry in entries}
