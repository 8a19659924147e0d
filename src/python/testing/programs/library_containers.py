"""A small warehouse, kept with collections, itertools, functools and their neighbours."""
import bisect
import copy
import functools
import heapq
import itertools as it
import operator
import pprint
from collections import ChainMap, Counter, OrderedDict, UserDict, defaultdict, deque, namedtuple
from collections.abc import Hashable, Iterable, Iterator, Mapping, MutableMapping, Sequence, Sized

Item = namedtuple("Item", "name shelf count", defaults=[1])
stock = [Item("bolt", "A", 40), Item("nut", "A", 55), Item("gear", "B"), Item("belt", "C", 7), Item("cog", "B", 12)]
print(stock[2], stock[0]._replace(count=0)._asdict(), Item._fields, Item._field_defaults, stock[1][1:], Item._make("xyz"))
for attempt in (lambda: Item("x"), lambda: namedtuple("Bad", "a class"), lambda: stock[0]._replace(size=1)):
    try:
        attempt()
    except (TypeError, ValueError) as error:
        print(error)

shelves = defaultdict(list)
for item in stock:
    shelves[item.shelf].append(item.name)
print(shelves, shelves["Z"], len(shelves), shelves.copy() | {"Q": 1})
have, want = Counter({item.name: item.count for item in stock}), Counter("nut nut gear gear rope".split())
print(have - want, want - have, have & want, (have | want).total(), sorted(want.elements()), want <= have, -want, Counter())
have.subtract(want)
have += Counter(cog=1)
print(have, Counter("mississippi").most_common(2), dict(Counter(a=1)))

recent = OrderedDict()
for key in "abcabd":
    recent[key] = recent.get(key, 0) + 1
    recent.move_to_end(key)
    if len(recent) > 3:
        print("evicted", recent.popitem(last=False))
recent.move_to_end("d", last=False)
print(recent, recent == dict(recent), recent == OrderedDict(sorted(recent.items())))

belt = deque(range(5), maxlen=6)
belt.extendleft("ab")
belt.rotate(2)
belt.remove(0)
print(belt, belt[-1], belt.popleft(), list(reversed(belt)), "a" in belt, belt == deque(belt), bool(deque()))
settings = ChainMap({"colour": "red"}, {"colour": "blue", "size": 2}).new_child()
settings["size"] = 3
print(settings, dict(settings), settings.parents["size"])


class Lower(UserDict):
    def __setitem__(self, key, value):
        super().__setitem__(key.lower(), value)


class Squares(Sequence):
    def __len__(self):
        return 5

    def __getitem__(self, index):
        return range(5)[index] ** 2


print(Lower(A=1, B=2), list(Squares()), 9 in Squares(), Squares().index(16), list(reversed(Squares())))
for value in ([], {}, "s", (n for n in ()), Lower(), 3):
    print([kind.__name__ for kind in (Iterable, Iterator, Sized, Hashable, Sequence, Mapping, MutableMapping) if isinstance(value, kind)])

print(list(it.product("ab", repeat=2)), list(it.permutations(range(3), 2)), list(it.combinations("abcd", 3)), list(it.combinations("a", 2)))
print(list(it.combinations_with_replacement("ab", 2)), list(it.product()), list(it.product("a", "")), len(list(it.permutations(range(6)))))
print(list(it.accumulate([3, 1, 4], max, initial=2)), list(it.chain("a", [], (n for n in [1, 2]))), list(it.chain.from_iterable(["ab", "", "c"])))
print(list(it.islice(it.count(1.5, 2), 1, 8, 3)), list(it.islice(it.cycle("ab"), 5)), list(it.repeat(0, 2)), list(it.batched(range(5), 2)))
print(list(it.zip_longest("abc", [1], fillvalue="-")), list(it.pairwise("abc")), list(it.starmap(pow, [(2, 3), [3, 2]])), list(it.compress("abc", [1, 0, 1])))
print(list(it.takewhile(bool, [1, 0, 1])), list(it.dropwhile(bool, [1, 0, 1])), list(it.filterfalse(None, [1, 0])), [list(t) for t in it.tee("ab")])
by_shelf = operator.attrgetter("shelf")
print({shelf: [i.name for i in items] for shelf, items in it.groupby(sorted(stock, key=by_shelf), by_shelf)}, [k for k, _ in it.groupby("aabca")])
print([(key, list(group)) for key, group in list(it.groupby("aab"))], sorted(stock, key=operator.itemgetter(1, 2))[0], operator.methodcaller("split", "-")("a-b"))


@functools.lru_cache(maxsize=3)
def paths(width, height):
    "Routes through a grid."
    return 1 if 0 in (width, height) else paths(width - 1, height) + paths(width, height - 1)


@functools.singledispatch
def show(value):
    return "thing"


@show.register
def _(value: int | float):
    return "number"


show.register(Mapping, lambda value: "mapping")


class Report:
    @functools.cached_property
    def total(self):
        print("adding up")
        return functools.reduce(operator.add, (item.count for item in stock))


report = Report()
print(paths(4, 4), paths.cache_info(), paths.__name__, paths.__doc__, [show(v) for v in (True, 1.5, {}, "")], report.total, report.total)
print(functools.partial(int, base=2)("101"), sorted(["bb", "a", "cc"], key=functools.cmp_to_key(lambda a, b: len(b) - len(a))))

queue = [(item.count, item.name) for item in stock]
heapq.heapify(queue)
heapq.heappush(queue, (3, "pin"))
print(queue, heapq.heappop(queue), heapq.heappushpop(queue, (9, "rod")), heapq.nlargest(2, queue), list(heapq.merge([1, 4], [2, 3], [])))
sizes = [1, 3, 3, 8]
bisect.insort(sizes, 5)
print(sizes, bisect.bisect_left(sizes, 3), bisect.bisect(sizes, 3), bisect.bisect(stock, "A", key=by_shelf))

report.rows = [shelves, belt, stock[0], {1, 2}, ([],)]
report.rows.append(report)
twin = copy.deepcopy(report)
twin.rows[0]["A"].clear()
print(shelves["A"], twin.rows[-1] is twin, twin.rows[:5], copy.copy(report).rows is report.rows)
pprint.pprint({"stock": [item._asdict() for item in stock], "bins": {n: list(range(n * 9)) for n in (2, 1)}}, width=70)
pprint.pprint(list(range(40)), width=40, compact=True)
