"""Speed and quality, each beside its baseline. Run `python -m benchmarks --help`."""
