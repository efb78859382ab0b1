"""English function words, which are hidden from lists by default."""

from functools import cache

from kindof import assets


@cache
def stop_words() -> frozenset[str]:
    return frozenset(assets.read("stop_words.txt").split())
