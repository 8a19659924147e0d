from _csv import split_record as _split_record

QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE = range(4)


class Error(Exception):
    __module__ = "_csv"


class Dialect:
    delimiter, quotechar, escapechar, lineterminator = ",", '"', None, "\r\n"
    doublequote, skipinitialspace, strict, quoting = True, False, False, QUOTE_MINIMAL


class excel(Dialect):
    pass


class excel_tab(Dialect):
    delimiter = "\t"


class unix_dialect(Dialect):
    lineterminator, quoting = "\n", QUOTE_ALL


_dialects = {"excel": excel, "excel-tab": excel_tab, "unix": unix_dialect}


def _resolve(dialect, **options):
    if isinstance(dialect, str):
        if dialect not in _dialects:
            raise Error("unknown dialect")
        dialect = _dialects[dialect]
    resolved = Dialect()
    for name in vars(Dialect):
        if not name.startswith("_"):
            setattr(resolved, name, options.pop(name, getattr(dialect, name)))
    for name in options:
        raise TypeError(f"'{name}' is an invalid keyword argument for this function")
    if len(resolved.delimiter) != 1:
        raise TypeError('"delimiter" must be a 1-character string')
    return resolved


def register_dialect(name, dialect="excel", **options):
    _dialects[name] = _resolve(dialect, **options)


class reader:
    def __init__(self, lines, /, dialect="excel", **options):
        self._lines, self.line_num = iter(lines), 0
        d = self.dialect = _resolve(dialect, **options)
        quote = "" if d.quoting == QUOTE_NONE else d.quotechar or ""
        self._syntax = d.delimiter, quote, d.escapechar or "", d.skipinitialspace

    def __iter__(self):
        return self

    def __next__(self):
        delimiter, quote, escape, skips = self._syntax
        text, record = next(self._lines), None
        while record is None:
            self.line_num += 1
            record = _split_record(text, delimiter, quote, escape, skips, False)
            if record is None:
                more = next(self._lines, None)
                text += more or ""
                record = _split_record(text, *self._syntax, True) if more is None else None
        if self.dialect.quoting == QUOTE_NONNUMERIC:
            return [field if quoted or not field else float(field) for field, quoted in zip(*record)]
        return record[0]


class writer:
    def __init__(self, file, /, dialect="excel", **options):
        self._file, self.dialect = file, _resolve(dialect, **options)

    def _field(self, value, alone):
        d = self.dialect
        text = "" if value is None else str(value)
        special = [
            mark for mark in (d.escapechar, d.delimiter, d.quotechar, "\r", "\n") if mark and mark in text
        ]
        escaped = [
            mark
            for mark in special
            if d.quoting == QUOTE_NONE or mark == d.escapechar or mark == d.quotechar and not d.doublequote
        ]
        if escaped and not d.escapechar:
            raise Error("need to escape, but no escapechar set")
        for mark in escaped:
            text = text.replace(mark, d.escapechar + mark)
        is_text = d.quoting == QUOTE_NONNUMERIC and not hasattr(value, "__float__")
        if special == escaped and d.quoting != QUOTE_ALL and not is_text and (text or not alone):
            return text
        return (
            d.quotechar
            + (text.replace(d.quotechar, d.quotechar * 2) if d.doublequote else text)
            + d.quotechar
        )

    def writerow(self, row):
        row = list(row)
        line = self.dialect.delimiter.join([self._field(value, len(row) == 1) for value in row])
        return self._file.write(line + self.dialect.lineterminator)

    def writerows(self, rows):
        for row in rows:
            self.writerow(row)


class DictReader:
    def __init__(self, f, fieldnames=None, restkey=None, restval=None, dialect="excel", **options):
        self.reader = reader(f, dialect, **options)
        self._names, self.restkey, self.restval = fieldnames, restkey, restval

    @property
    def fieldnames(self):
        if self._names is None:
            self._names = next(self.reader, None)
        return self._names

    @fieldnames.setter
    def fieldnames(self, names):
        self._names = names

    @property
    def line_num(self):
        return self.reader.line_num

    def __iter__(self):
        return self

    def __next__(self):
        names, row = self.fieldnames, []
        while not row:
            row = next(self.reader)
        record = dict(zip(names, row + [self.restval] * (len(names) - len(row))))
        if len(row) > len(names):
            record[self.restkey] = row[len(names) :]
        return record


class DictWriter:
    def __init__(self, f, fieldnames, restval="", extrasaction="raise", dialect="excel", **options):
        self.writer = writer(f, dialect, **options)
        self.fieldnames, self.restval, self.extrasaction = list(fieldnames), restval, extrasaction

    def writeheader(self):
        return self.writer.writerow(self.fieldnames)

    def writerow(self, rowdict):
        extras = [repr(key) for key in rowdict if key not in self.fieldnames]
        if extras and self.extrasaction == "raise":
            raise ValueError("dict contains fields not in fieldnames: " + ", ".join(extras))
        return self.writer.writerow([rowdict.get(name, self.restval) for name in self.fieldnames])

    def writerows(self, rowdicts):
        for rowdict in rowdicts:
            self.writerow(rowdict)
