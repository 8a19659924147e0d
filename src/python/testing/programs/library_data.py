"""Reading, summarising and writing a survey: csv, json, re, statistics, fractions, random and text tools."""
import csv
import hashlib
import io
import json
import math
import random
import re
import statistics as st
import string
import textwrap
from fractions import Fraction


def attempt(action):
    try:
        return action()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


RAW = 'name,score,remark\r\n"Ng, A",7.5,"said ""fine""\nthen left"\r\n\r\nBo,9,\r\nCy,4.25,ok,extra\r\nDi\r\n'
rows = list(csv.DictReader(io.StringIO(RAW, newline="")))
print(rows, list(csv.reader(["a; b;'c;d'", ""], delimiter=";", quotechar="'", skipinitialspace=True)))
for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL):
    sink = io.StringIO()
    csv.writer(sink, quoting=quoting).writerows([["a,b", 1.5, 'q"', "two\nlines"], [""]])
    print(repr(sink.getvalue()))

document = {"rows": rows[:1], "n": 10**20, "x": [1.0, 1e-7, None, True, float("inf")], 3: {}, "e": [], "s": "é\n🦊\x7f"}
print(json.dumps(document), json.dumps(document["rows"], indent=2), json.dumps({"b": {1}, "a": (1,)}, default=list, sort_keys=True, separators=(",", ":")))
print(json.loads(json.dumps(document)), json.loads('{"a": 1.10, "b": {}}', parse_float=Fraction, object_hook=lambda d: sorted(d.items())))
for bad in ('{"a": 1,}', "[1 2]", '"abc', "", "{} x", '{\n"a" 1}', "[1,]", '"\t"'):
    print(attempt(lambda: json.loads(bad)))
print(attempt(lambda: json.dumps({1j})), attempt(lambda: json.dumps({(1,): 1})))

LOG = "2024-01-05 🦊 WARN disk=91% on näs-1\n2024-01-06 INFO done in 3.5s, user_id=42\n"
entry = re.compile(r"""^(?P<date>\d{4}-\d\d-\d\d) \s  # the day
                       (?:\S\s)?(?P<level>[A-Z]+)\ (.*)$""", re.M | re.X)
print([(m["level"], m.span("level"), m.groupdict(), m.lastindex) for m in entry.finditer(LOG)], re.search(r"WARN", LOG), re.match("x", LOG))
print(re.findall(r"\b\w+-\d\b", LOG), re.findall(r"(\w+)=(\d+)", LOG), re.split(r"\s*([,;])\s*", "a , b;c"), re.split(r"[\W_]+", "a_b--c", maxsplit=1))
print(re.sub(r"(\d+)-(?P<m>\d+)", r"\g<m>/\1", "10-20 3-4"), re.subn(r"[aeiou]", lambda m: m[0].upper(), "education", count=3), re.sub("x*", "-", "abxd"))
print(re.fullmatch(r"(?i)[a-f]{,2}(z)?\.", "Ab.").groups(), re.escape("1+1 = [2]"), re.findall(r"(.)\1", "aabcc"), re.sub(r"(?<!^)(?=[A-Z])", "_", "CamelCaseName"), re.findall("a$", "a\n"))
print(re.findall(r"[]{}-]|\$\d+", "a]{-$5"), attempt(lambda: re.compile("(a"))[:5], re.compile("a", re.I))

scores = [7.5, 9, 4.25, 6.1, 9, 0.3]
hours = [1, 4, 2, 3, 5, 1]
for summary in (st.mean, st.fmean, st.median, st.median_low, st.mode, st.variance, st.pvariance, st.stdev, st.pstdev, st.harmonic_mean, st.geometric_mean, st.quantiles):
    print(summary.__name__, summary(scores), summary(hours))
print(st.mean([2, 4]), st.mean([Fraction(1, 2), 1]), st.multimode("aabbc"), st.quantiles(hours, n=3, method="inclusive"), attempt(lambda: st.stdev([1])))
print(st.covariance(hours, scores), st.correlation(hours, scores), st.linear_regression(hours, scores), round(st.NormalDist(1, 2).cdf(0), 12), round(st.NormalDist().inv_cdf(0.975), 12))

third = Fraction(1, 3)
print(third + 1, 2 - third, third * 0.5, third**-2, 2**third, Fraction("-1.25e-1"), Fraction(" 3/9 "), Fraction(0.75), divmod(Fraction(7, 2), third), repr(-third))
print(Fraction(math.pi).limit_denominator(1000), round(Fraction(5, 2)), round(third, 2), math.floor(-third), third < 0.34, {Fraction(1, 2), 0.5, Fraction(4, 2), 2}, f"{third:.20f} {third:8.1%}", attempt(lambda: third / 0)[:17])

random.seed(2024)
deck = list(range(10))
random.shuffle(deck)
print(random.random(), random.randint(1, 6), random.randrange(0, 100, 7), random.randrange(2**70), random.getrandbits(40), random.choice("abc"), deck)
print(random.sample(range(1000), 3), random.sample(deck, 7), random.choices("abc", weights=[5, 1, 1], k=5), random.choices(deck, k=2), random.uniform(-1, 1), random.randbytes(3))
shaped = [random.gauss(0, 1), random.gauss(0, 1), random.normalvariate(5, 2), random.expovariate(2), random.triangular(0, 9, 2), random.betavariate(2, 0.5), random.gammavariate(3, 2)]
print([round(x, 12) for x in shaped], random.Random("text").random(), random.Random(-(2**40)).random(), random.Random(1.5).random())
saved = random.getstate()
first = random.random()
random.setstate(saved)
print(first == random.random(), attempt(lambda: random.randint(3, 1)), hashlib.sha256(b"abc").hexdigest())

PROSE = "Secret sharing splits a well-known value into random-looking parts -- none of which, taken alone, says anything; supercalifragilistic."
print(textwrap.fill(PROSE, 18, initial_indent="* ", subsequent_indent="  "), textwrap.shorten(PROSE, 30), textwrap.wrap(PROSE, 40, max_lines=2, placeholder="…"))
print(textwrap.indent(textwrap.dedent("\n    a\n      b\n  \n    c"), "> "), string.capwords(" a  b"), string.punctuation)
print(string.Template("$who owes $$${sum}.").substitute({"sum": 5}, who="Bo"), string.Template("$a $b").safe_substitute(a=1))
