"""Speed and memory, measured on an invented thread: `python -m benchmarks`."""
