_END = object()


def cycle(iterable, /):
    seen = []
    for item in iterable:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def accumulate(iterable, func=None, *, initial=None):
    items = iter(iterable)
    total = next(items, _END) if initial is None else initial
    if total is _END:
        return
    yield total
    for item in items:
        total = total + item if func is None else func(total, item)
        yield total


def batched(iterable, n):
    if n < 1:
        raise ValueError("n must be at least one")
    items = iter(iterable)
    return iter(lambda: tuple(islice(items, n)), ())


def compress(data, selectors):
    return (item for item, keep in zip(data, selectors) if keep)


def takewhile(predicate, iterable, /):
    for item in iterable:
        if not predicate(item):
            return
        yield item


def dropwhile(predicate, iterable, /):
    dropping = True
    for item in iterable:
        dropping = dropping and predicate(item)
        if not dropping:
            yield item


def pairwise(iterable, /):
    previous = _END
    for item in iterable:
        if previous is not _END:
            yield previous, item
        previous = item


def zip_longest(*iterables, fillvalue=None):
    sources = [iter(iterable) for iterable in iterables]
    while True:
        row = [next(source, _END) for source in sources]
        if all([item is _END for item in row]):
            return
        yield tuple([fillvalue if item is _END else item for item in row])


def tee(iterable, n=2, /):
    source = iter(iterable)

    # The copies walk one linked list, which the foremost extends.
    def follow(link):
        while True:
            if not link:
                item = next(source, _END)
                if item is _END:
                    return
                link += item, []
            item, link = link
            yield item

    head = []
    return tuple(follow(head) for _ in range(n))


def groupby(iterable, key=None):
    source = iter(iterable)
    item = label = _END
    taken = False
    turn = 0

    def advance():
        nonlocal item, label, taken
        item, taken = next(source, _END), False
        if item is not _END:
            label = item if key is None else key(item)

    def belongs(group):
        return item is not _END and (label is group or label == group)

    def members(group, own_turn):
        nonlocal taken
        while turn == own_turn:
            if taken:
                advance()
            if not belongs(group):
                return
            taken = True
            yield item

    advance()
    while item is not _END:
        group = label
        yield group, members(group, turn)
        turn += 1
        while belongs(group):
            advance()
