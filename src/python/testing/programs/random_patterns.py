"""Seeded random regular expressions, each tried on a few subjects. A line sums up a batch of them."""

import hashlib
import random
import re

rng = random.Random(7)
ATOMS = ["a", "b", "c", ".", "[ab]", "[^a]", r"\w", r"\W", r"\s", r"[\D1]", "🍵", "A"]
ANCHORS = ["^", "$", r"\b", r"\B", r"\A", r"\Z", "(?<=a)", "(?<!b.)", "(?<=🍵|c)"]
OPENINGS = ["(", "(", "(", "(?:", "(?:", "(?=", "(?!", "(?>", "(?i:", "(?s-i:"]
COUNTS = ["*", "+", "?", "{2}", "{1,2}", "{,2}", "{2,}"]


def term(depth):
    roll = rng.random()
    if roll < 0.1:
        return rng.choice(ANCHORS)
    if roll < 0.13:
        return rng.choice([r"\1", "", ""])
    is_group = depth > 0 and roll < 0.5
    text = rng.choice(OPENINGS) + pattern(depth - 1) + ")" if is_group else rng.choice(ATOMS)
    if rng.random() < 0.4:
        text += rng.choice(COUNTS) + rng.choice(["", "", "?", "" if is_group else "+"])
    return text


def pattern(depth):
    options = range(rng.choice([1, 1, 2]))
    return "|".join("".join(term(depth) for _ in range(rng.randint(1, 3))) for _ in options)


def outcome(text, flags, subjects):
    try:
        compiled = re.compile(text, flags)
    except re.error:
        return "refused"
    spans = lambda found: found and [found.span(group) for group in range(compiled.groups + 1)]
    return [
        (spans(compiled.search(subject, 1)), spans(compiled.fullmatch(subject)), compiled.sub("-", subject))
        for subject in subjects
    ]


def case():
    subjects = ["".join(rng.choices("aaabbcA \n🍵", k=rng.randint(1, 7))) for _ in range(3)]
    arguments = pattern(2), rng.choice([0, 0, re.I, re.M]), subjects
    return repr((arguments[0], int(arguments[1]), subjects, outcome(*arguments)))


for _ in range(6):
    print(hashlib.sha256("".join(case() for _ in range(100)).encode()).hexdigest()[:16])

print(re.match(r"(?:(a)|(b))+", "ab").groups(), re.match(r"((a)(b))", "ab").lastindex)
print(re.findall(r"|\w+", "two words"), re.split(r"\b", "a b"), re.match(r"(?:a|ab)++c", "aabc"))
print(re.search(r"(?P<quote>['\"]).*?(?P=quote)", "say 'it' \"so\"").group(), re.findall(r"(?i)(a)\1", "aA Ab"))
print(len(re.match(r"(?:a|b)*", "ab" * 50_000).group()), re.search(r"x{,}y{|{1", "xxy{").span())
for text in ["(a", "a)", "*", "a**", "[b-a]", "a{2,1}", r"(a\1)", r"\2", "(?<=a+)", "(?P=x)", "(?z)", "[]", "[^]"]:
    print(text, outcome(text, 0, []))
