"""The parts of `bench_hearing.py`."""
