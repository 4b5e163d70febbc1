"""Speed measurements, each beside its baseline. `python -m benchmarks [TOPIC…]` runs them."""
