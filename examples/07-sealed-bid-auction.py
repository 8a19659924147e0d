# %% [markdown]
# # A sealed-bid auction
#
# The highest bidder wins each lot and pays the second price, and no bid is ever seen.
#
# All lots go through the same ops at once. More lots cost bytes, but no more
# rounds; more bidders cost about eight rounds each time their number doubles.

# %%
import numpy as np
import pymoose as pm

BIDS = {
    "gallery": [120.0, 810.5, 40.0],
    "museum": [135.5, 790.0, 38.5],
    "trader": [99.0, 15.0, 52.0],
    "estate": [135.0, 400.0, 47.5],
}
bidders = [pm.host_placement(name) for name in BIDS]
house = pm.host_placement("house")
room = pm.replicated_placement("room", [bidders[0], bidders[1], house])


@pm.computation
def auction():
    bids = [
        pm.load("bids", dtype=pm.fixed(14, 8), placement=bidder)
        for bidder in bidders
    ]
    with room:
        table = pm.concatenate([bid[None] for bid in bids])
        winner = pm.argmax(table, axis=0)
        has_won = winner == np.arange(len(bids))[:, None]
        price = pm.max(pm.mux(has_won, 0, table), axis=0)
    with house:
        return {"winner": pm.identity(winner), "price": pm.cast(price, pm.float64)}


storage = {name: {"bids": np.array(bids)} for name, bids in BIDS.items()}
sale = pm.LocalMooseRuntime([*BIDS, "house"], storage).evaluate_computation(auction)
assert (sale["price"] == np.sort(list(BIDS.values()), axis=0)[-2]).all()
for lot, (winner, price) in enumerate(zip(sale["winner"], sale["price"]), 1):
    print(f"lot {lot} goes to the {list(BIDS)[winner]} for {price:.2f}")
