pytest_plugins = [
    "tests.support.fake_cognee",
    "tests.support.gateway",
    "tests.support.real_cognee",
]
