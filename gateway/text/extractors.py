"""Chooses the extractor for a text. The English rules are the only one, and read every text."""

from gateway.text.extractor import Extractor


def extractor_for(text: str) -> Extractor:
    # Here, so that start-up does not wait for the rules.
    from gateway.text.english.extractor import EnglishExtractor

    return EnglishExtractor(text)
