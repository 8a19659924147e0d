# %% [markdown]
# # Who is richer?
#
# Two millionaires compare their fortunes, and each learns a single bit.
#
# A comparison is a small boolean circuit over the bits of the masked
# difference. It is exact, and takes three rounds. Carole only deals.

# %%
import pymoose as pm

alice, bob, carole = map(pm.host_placement, ("alice", "bob", "carole"))
secret = pm.replicated_placement("secret", [alice, bob, carole])
millions = pm.fixed(14, 10)


@pm.computation
def compare(
    a: pm.Argument(alice, dtype=millions),
    b: pm.Argument(bob, dtype=millions),
):
    with secret:
        alice_is_richer = a > b
    return {
        "alice": pm.identity(alice_is_richer, placement=alice),
        "bob": pm.identity(alice_is_richer, placement=bob),
    }


pm.LocalMooseRuntime(["alice", "bob", "carole"]).set_default()
answer = compare(8.4, 12.75)
assert answer["alice"] == answer["bob"] == (8.4 > 12.75)
print("alice is richer:", answer["alice"])

# %% [markdown]
# Python cannot branch on a secret: try `if a > b:` in the computation.
# To choose between values, use `pm.mux(a > b, a, b)`.
