# %% [markdown]
# # From shares to masked values
#
# See how Placemat's sharing follows from additive shares, and why a product takes one round.
#
# Take three additive shares and call them $m$, $-a$ and $-b$, so that
# $x = m - a - b$. Give each host two of them:
#
# | host | holds | lacks |
# |---|---|---|
# | first evaluator | $m, a$ | $b$ |
# | second evaluator | $m, b$ | $a$ |
# | dealer | $a, b$ | $m$ |
#
# The masks $a$ and $b$ are random, so the dealer knows them before $x$ exists.

# %%
import random

RING = 2**16


def share(x):
    a, b = random.randrange(RING), random.randrange(RING)
    return (x + a + b) % RING, a, b


def reveal(m, a, b):
    return (m - a - b) % RING


mx, ax, bx = share(6)
my, ay, by = share(7)
print("6 is", (mx, ax, bx), "and 7 is", (my, ay, by))
print("their sum needs no message:", reveal(mx + my, ax + ay, bx + by))

# %% [markdown]
# With $\Lambda = a + b$, a product is
# $$xy = m_x m_y - m_x \Lambda_y - m_y \Lambda_x + \Lambda_x \Lambda_y.$$
# The evaluators already share each $\Lambda$. Only the last term is new, and
# the dealer can **deal** it ahead of time. Then each evaluator masks its half
# of the product and they swap: they **open** it.

# %%
d1 = random.randrange(RING)
d2 = ((ax + bx) * (ay + by) - d1) % RING  # dealt ahead of time

first = mx * my - mx * ay - my * ax + d1
second = -mx * by - my * bx + d2

a, b = random.randrange(RING), random.randrange(RING)
m = ((first + a) + (second + b)) % RING  # the one online round
assert reveal(m, a, b) == 6 * 7
print("their product is", (m, a, b), "=", reveal(m, a, b))

# %% [markdown]
# Here is the same product, lowered. Unfold `mul` in the **Physical** tab to
# find *share*, *deal* and *open*, or step through it in **Run**.

# %%
import pymoose as pm

alice, bob, carole = map(pm.host_placement, ("alice", "bob", "carole"))
secret = pm.replicated_placement("secret", [alice, bob, carole])


@pm.computation
def product(
    x: pm.Argument(alice, dtype=pm.int32),
    y: pm.Argument(bob, dtype=pm.int32),
):
    with secret:
        z = x * y
    return pm.identity(z, placement=alice), pm.identity(z, placement=bob)


pm.LocalMooseRuntime(["alice", "bob", "carole"]).set_default()
print(product(6, 7))
