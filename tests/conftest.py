pytest_plugins = [
    "tests.support.fake_cognee",
    "tests.support.gateway",
    "tests.support.graph_tools",
    "tests.support.real_cognee",
]
