import _json


class JSONDecodeError(ValueError):
    __module__ = "json.decoder"

    def __init__(self, msg, doc, pos):
        self.msg, self.doc, self.pos = msg, doc, pos
        self.lineno = doc.count("\n", 0, pos) + 1
        self.colno = pos - doc.rfind("\n", 0, pos)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")


class JSONEncoder:
    def __init__(
        self,
        *,
        skipkeys=False,
        ensure_ascii=True,
        check_circular=True,
        allow_nan=True,
        sort_keys=False,
        indent=None,
        separators=None,
        default=None,
    ):
        separators = separators or (", " if indent is None else ",", ": ")
        indent = " " * indent if isinstance(indent, int) else indent
        self._options = indent, *separators, sort_keys, skipkeys, ensure_ascii, allow_nan
        if default:
            self.default = default

    def default(self, o):
        raise TypeError(f"Object of type {type(o).__name__} is not JSON serializable")

    def encode(self, o):
        return _json.write(o, *self._options, self.default)


def dumps(obj, *, cls=None, **options):
    return (cls or JSONEncoder)(**options).encode(obj)


def dump(obj, fp, **options):
    fp.write(dumps(obj, **options))


def loads(s, *, object_hook=None, parse_float=None, parse_int=None, object_pairs_hook=None):
    if isinstance(s, (bytes, bytearray)):
        s = s.decode("utf-8-sig")
    if not isinstance(s, str):
        raise TypeError(f"the JSON object must be str, bytes or bytearray, not {type(s).__name__}")
    make_object = object_pairs_hook or object_hook and (lambda pairs: object_hook(dict(pairs)))
    return _json.read(
        s, lambda message, at: JSONDecodeError(message, s, at), make_object, parse_float, parse_int
    )


def load(fp, **options):
    return loads(fp.read(), **options)
