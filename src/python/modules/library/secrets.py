from random import SystemRandom

_source = SystemRandom()
choice, randbelow, randbits = _source.choice, _source._below, _source.getrandbits


def token_bytes(nbytes=None):
    return _source.randbytes(32 if nbytes is None else nbytes)


def token_hex(nbytes=None):
    return token_bytes(nbytes).hex()


def compare_digest(a, b):
    return a == b
