"""The automatic choice of picture quality."""

import pytest

from pcmlab.app.renderer.quality import LEVELS, AutomaticQuality


@pytest.mark.parametrize("costs, chosen", [((5, 6, 7, 9, 12), "best"), ((14, 18, 21, 40, 60), "medium")])
def test_quality_settles_on_the_best_level_that_keeps_30_frames_a_second(costs, chosen):
    automatic, used = AutomaticQuality("llvmpipe"), []
    for _ in range(3000):
        used.append(automatic.quality.name)
        automatic.record(costs[LEVELS.index(automatic.quality)] / 1000)
    assert used.count(chosen) > 0.97 * len(used)
