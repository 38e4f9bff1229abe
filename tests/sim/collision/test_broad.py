import numpy as np
import pytest

from pcmlab.sim.collision.broad import BROAD, Proxy, grow, make_broad_phase
from pcmlab.sim.native import Table, call
from pcmlab.sim.native.loader import address_of


def candidates(broad):
    while status := call(address_of(BROAD), broad):
        assert status == 1
        grow(broad)
    return broad.candidates.array[: broad.count].tolist()


def every_pair_tried(rows, joined):
    meet = (rows["low"][:, None] <= rows["high"][None]).all(axis=2)
    pairs = [
        (i, j)
        for i, j in np.argwhere(np.triu(meet & meet.T, 1)).tolist()
        if (rows["free"][i] or rows["free"][j])
        and rows["weld"][i] != rows["weld"][j]
        and (rows["group"][i] < 0 or rows["group"][i] != rows["group"][j])
        and tuple(sorted(rows["weld"][[i, j]])) not in joined
    ]
    return sorted(pairs, key=lambda pair: (*rows["body"][list(pair)], *pair))


@pytest.mark.parametrize(("count", "spread"), [(0, 1), (1, 1), (2, 0.1), (40, 0), (150, 1), (150, 4)])
def test_moving_boxes_of_mixed_sizes_give_what_trying_every_pair_gives(count, spread):
    random = np.random.default_rng(count)
    proxies = Table(Proxy, count)
    rows = proxies.array
    rows["body"] = np.sort(random.integers(0, count + 1, count))
    rows["weld"], rows["free"] = rows["body"] * 3 // 4, rows["body"] % 5 != 0
    rows["group"] = np.where(rows["body"] % 3 == 0, rows["body"] % 2, -1)
    joined = {(weld, weld + 2) for weld in range(0, count, 2)}
    broad = make_broad_phase(proxies, Table.of(int, sorted(a * 2**32 + b for a, b in joined)))
    centres, velocities = random.normal(size=(count, 3)) * spread, random.normal(size=(count, 3)) * 0.01 * spread
    halves = 10 ** random.uniform(-1.5, 0.3, (count, 3))
    halves[3::50] = np.inf
    for step in range(25):
        centres += velocities * (-40 if step == 15 else 1)
        rows["low"], rows["high"] = centres - halves, centres + halves
        assert candidates(broad) == every_pair_tried(rows, joined)
