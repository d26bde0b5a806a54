"""How much goes to Cognee at once."""

# Sized so that a build, at about a second a text, stays well inside G6_BUILD_TIMEOUT.
BATCH_TEXTS = 32
BATCH_CHARACTERS = 200_000
