"""Deal cards, bootstrap a mean and follow a Markov chain."""
from collections import Counter

import numpy as np
from numpy.linalg import matrix_power
from numpy.random import default_rng
from numpy.typing import NDArray


def interval(sample: NDArray[np.float64], rng: np.random.Generator) -> tuple[float, ...]:
    means = rng.choice(sample, size=(2000, sample.size)).mean(axis=1)
    return tuple(np.quantile(means, (0.025, 0.975)))


rng = default_rng(seed=31)
deck = np.array([rank + suit for suit in "CDHS" for rank in "23456789TJQKA"])
rng.shuffle(deck)
hands = np.sort(deck[:20].reshape(4, 5))
print(hands)
print(Counter(card[1] for card in hands.flat).most_common(2), list(hands[0][:2]))

waits = rng.exponential(3.0, 25)
print(interval(waits, rng), np.median(waits), waits.std(ddof=1))

moves = np.array([[0.8, 0.15, 0.05], [0.3, 0.5, 0.2], [0.25, 0.25, 0.5]])
state, visits = 0, np.zeros(3, dtype=np.int32)
for _ in range(500):
    state = rng.choice(3, p=moves[state])
    visits[state] += 1
print(visits / visits.sum(), matrix_power(moves, 40)[0])
values, vectors = np.linalg.eig(moves.T)
steady = np.real(vectors[:, np.isclose(values, 1)]).ravel()
print(steady / steady.sum())

ranks = np.empty(5, int)
ranks[np.argsort(-waits[:5])] = np.arange(1, 6)
print(ranks, np.take(["low", "mid", "high"], np.searchsorted([1, 4], waits[:5])))
print(np.cumsum(rng.binomial(10, 0.3, 5)), rng.poisson(4, (2, 3)), set(np.sign(rng.standard_normal(9)).tolist()))
