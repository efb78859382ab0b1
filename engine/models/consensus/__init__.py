"""The two small networks whose weights ship with kindof. `tests/benchmarks/consensus` fits them."""
