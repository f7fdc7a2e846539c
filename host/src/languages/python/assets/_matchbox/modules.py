"""The modules that a strategy may import. They are loaded before it is confined.

Each one slows the start of every game, so a strategy gets the first of these tiers that has all that it names.
"""

_BASIC = """__future__ abc bisect builtins collections collections.abc copy enum functools heapq itertools math matchbox
    operator random struct sys time types typing warnings weakref"""
_MORE = """array ast base64 binascii cmath contextlib csv dataclasses datetime decimal difflib fractions gc graphlib
    hashlib inspect io json logging numbers os os.path pickle pprint queue re statistics string textwrap traceback
    unicodedata unittest zlib encodings.ascii encodings.latin_1"""
_NUMPY = "numpy numpy.fft numpy.linalg numpy.ma numpy.polynomial numpy.random numpy.typing"

TIERS = [_BASIC.split(), _MORE.split(), _NUMPY.split()]


def tier_of(module: str) -> int | None:
    """None for one that is not available."""
    top = module.partition(".")[0]
    return next((tier for tier, names in enumerate(TIERS) if top in names), None)
