"""`g6-gateway mcp`."""


def mcp() -> None:
    """Serve MCP on stdio. G6_MCP_SENSITIVE names the tools to offer."""
    import asyncio
    import logging
    import signal

    from gateway.mcp import stdio
    from gateway.settings import load_settings

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    stdio.log.setLevel(logging.INFO)
    # The SDK's read of stdin cannot be interrupted, so Ctrl-C would hang. Queued work is on disk.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    asyncio.run(stdio.serve(load_settings()))
