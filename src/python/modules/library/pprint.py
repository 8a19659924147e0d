"""Breaks nested built-in containers over lines. A long string, and any other object, stays on one."""

_BRACKETS = {list: "[]", tuple: "()", dict: "{}", set: "{}"}


def _in_order(items, key=None):
    try:
        return sorted(items, key=key)
    except TypeError:
        return list(items)


class PrettyPrinter:
    def __init__(self, indent=1, width=80, depth=None, stream=None, *, compact=False, sort_dicts=True):
        self._indent, self._width, self._depth, self._stream = indent, width, depth, stream
        self._compact, self._sort_dicts = compact, sort_dicts

    def _entries(self, value, is_broken):
        """Each item, with the label that goes before it."""
        if type(value) is not dict:
            return [("", item) for item in (_in_order(value) if type(value) is set and is_broken else value)]
        pairs = _in_order(value.items(), lambda pair: pair[0]) if self._sort_dicts else value.items()
        return [(f"{key!r}: ", item) for key, item in pairs]

    def _flat(self, value, level):
        if type(value) not in _BRACKETS or not value:
            return repr(value)
        opener, closer = _BRACKETS[type(value)]
        if level == self._depth:
            return f"{opener}...{closer}"
        inside = ", ".join(label + self._flat(item, level + 1) for label, item in self._entries(value, False))
        return opener + inside + "," * (type(value) is tuple and len(value) == 1) + closer

    def _layout(self, value, column, trailing, level):
        flat = self._flat(value, level)
        if column + len(flat) + trailing <= self._width or type(value) not in _BRACKETS or not value:
            return flat
        opener, closer = _BRACKETS[type(value)]
        closer = "," * (type(value) is tuple and len(value) == 1) + closer
        column += self._indent
        entries, rows = self._entries(value, True), []
        for index, (label, item) in enumerate(entries):
            after = trailing + len(closer) if index == len(entries) - 1 else 1
            text = label + self._layout(item, column + len(label), after, level + 1)
            if (
                self._compact
                and not label
                and rows
                and "\n" not in rows[-1] + text
                and column + len(rows[-1]) + len(text) + 2 + after <= self._width
            ):
                rows[-1] += ", " + text
            else:
                rows.append(text)
        return opener.ljust(self._indent) + (",\n" + " " * column).join(rows) + closer

    def pformat(self, object):
        return self._layout(object, 0, 0, 0)

    def pprint(self, object):
        print(self.pformat(object), file=self._stream)


def pformat(object, *args, **options):
    return PrettyPrinter(*args, **options).pformat(object)


def pprint(object, stream=None, *args, **options):
    print(pformat(object, *args, **options), file=stream)


def pp(object, *args, sort_dicts=False, **options):
    pprint(object, *args, sort_dicts=sort_dicts, **options)
