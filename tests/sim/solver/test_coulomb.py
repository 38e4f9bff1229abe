"""The solver by itself: its answers are checked against Coulomb's law, written out again with numpy."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from pcmlab.sim.native import Table, call
from pcmlab.sim.native.loader import address_of
from pcmlab.sim.solver.problem import CONE, OUT_OF_REACH, Block, Past, Problem, Tile, Trial
from pcmlab.sim.solver.solve import SOLVER
from pcmlab.sim.spatial.vectors import Mat3, Vec3


def solve(jacobian, free, mu, guess=None, gaps=None, effort=200_000, tumbling=False):
    """For points of contact whose rows are (tangent, tangent, normal). Returns the impulses, and the Problem."""
    count, slots, problem = len(jacobian), len(free) // 3, Problem()
    problem.blocks, problem.patches, problem.trials = Table(Block, count), Table(Block, count), Table(Trial, count)
    problem.tiles, problem.matrix = Table(Tile, 2 * count * slots), Table(Mat3, slots * slots)
    problem.free, problem.velocity, problem.gradient, problem.direction = (Table(Vec3, slots) for _ in range(4))
    problem.stirred, problem.first_column, problem.row_start = (Table(int, slots) for _ in range(3))
    problem.past, problem.tumbling = Table(Past, slots), tumbling
    problem.block_count, problem.slot_count, problem.tile_count = count, slots, count * slots
    problem.mass, problem.tolerance, problem.effort, problem.rough = 1.0, 1e-10, effort, math.inf
    for slot in range(slots):
        problem.free[slot] = Vec3(*free[3 * slot : 3 * slot + 3])
    for index, block in enumerate(problem.blocks):
        block.kind, block.mu, block.patch_size = CONE, mu, 1
        moved = np.flatnonzero(jacobian[index].reshape(3, slots, 3).any(axis=(0, 2))).tolist()
        block.tiles = problem.tiles[index * slots : index * slots + len(moved)]
        block.bias = Vec3(0.0, 0.0, 0.0 if gaps is None else gaps[index])
        block.impulse = Vec3(*(np.zeros(3) if guess is None else guess[index]))
        for slot, tile in zip(moved, block.tiles, strict=True):
            tile.slot, tile.rows = slot, Mat3(*(Vec3(*row) for row in jacobian[index][:, 3 * slot : 3 * slot + 3]))
    call(address_of(SOLVER), problem)
    return np.array([list(block.impulse) for block in problem.blocks]), problem


def rows_at(arm, frame):
    """Of a point on a body whose mass and inertia are 1."""
    return np.hstack([frame, np.cross(arm, frame)])


def assert_coulomb(jacobian, free, mu, impulses, gaps=0.0):
    velocities = jacobian @ (free + np.einsum("kij,ki->j", jacobian, impulses))
    opening, slip, load, friction = velocities[:, 2] + gaps, velocities[:, :2], impulses[:, 2], impulses[:, :2]
    assert load.min() >= 0 and opening.min() > -1e-8
    assert np.minimum(load, opening).max() < 1e-8  # a point that is leaving bears nothing
    assert (np.linalg.norm(friction, axis=1) <= mu * load + 1e-12).all()
    lost = -(friction * slip).sum(axis=1)
    assert lost == approx(mu * load * np.linalg.norm(slip, axis=1), abs=1e-8)  # the most that the cone allows


@pytest.mark.parametrize("seed", range(40))
def test_a_body_that_lands_on_several_points_obeys_the_law_from_any_first_guess(seed):
    random = np.random.default_rng(seed)
    count, mu = 1 + seed % 8, [0.1, 0.4, 0.8][seed % 3]
    frames = Rotation.from_rotvec(random.normal(0, 0.2, (count, 3))).as_matrix()
    arms = random.uniform([-1, -1, -0.6], [1, 1, -0.4], (count, 3))
    jacobian = np.array([rows_at(arm, frame) for arm, frame in zip(arms, frames, strict=True)])
    free = random.normal([0, 0, -1, 0, 0, 0], [1, 1, 0.1, 0.3, 0.3, 1])
    turns = random.uniform(0, 2 * np.pi, count)
    sliding = np.column_stack([mu * np.cos(turns), mu * np.sin(turns), np.ones(count)]) / count
    for guess in (None, sliding):
        assert_coulomb(jacobian, free, mu, solve(jacobian, free, mu, guess)[0])


def test_a_ball_that_goes_on_sliding_is_solved_in_one_visit():
    jacobian, free, mu = np.array([rows_at([0, 0, -0.5], np.eye(3))]), np.array([3.0, 4, -1, 0, 0, 0]), 0.3
    impulses, _ = solve(jacobian, free, mu, guess=[[-0.6 * mu * 7, -0.8 * mu * 7, 7]], effort=1)
    assert impulses[0] == approx([-0.6 * mu, -0.8 * mu, 1], abs=1e-12)


def test_a_load_leaves_a_support_that_is_a_hair_too_low_without_a_thousand_sweeps():
    """Each sweep moves only as much load as closes the hair, so plain sweeps would take about 1 / hair of them."""
    jacobian, hair = np.array([rows_at([x, 0, 0], np.eye(3)) for x in (-1.0, 0.0, 1.0)]), 1e-4
    free, even = np.array([0, 0, -1.0, 0, 0, 0]), [[0, 0, 1 / 3]] * 3
    impulses, problem = solve(jacobian, free, 0.0, guess=even, gaps=[0, hair, 0])
    assert impulses[:, 2] == approx([0.5, 0, 0.5], abs=1e-9)
    assert problem.sweeps < 40


def test_a_point_that_is_out_of_reach_bears_nothing_whatever_it_bore_before():
    jacobian, free = np.array([rows_at([0, 0, z], np.eye(3)) for z in (-0.5, -0.4)]), np.array([0, 0, -1.0, 0, 0, 0])
    impulses, _ = solve(jacobian, free, 0.5, guess=[[0, 0, 0], [0.1, 0, 1]], gaps=[0, OUT_OF_REACH])
    assert impulses == approx(np.array([[0, 0, 1], [0, 0, 0]]), abs=1e-9)


def test_blending_finishes_two_supports_close_together_in_a_few_sweeps():
    """With their rows at the cosine 0.88, a plain sweep keeps 0.77 of the error, and would take 90 to finish."""
    jacobian, free = np.array([rows_at([x, 0, 0], np.eye(3)) for x in (-0.25, 0.25)]), np.array([0, 0, -1.0, 0, 0, 0])
    impulses, problem = solve(jacobian, free, 0.0, effort=2 * 8)
    assert impulses[:, 2] == approx([0.5, 0.5], abs=1e-9) and problem.residual <= problem.tolerance


def test_sweeps_around_a_blow_do_not_forget_the_bodies_that_they_pass_over():
    """Each of forty bodies lands on three points, one of them a thousand times as hard as the others."""
    random, count, mu = np.random.default_rng(0), 40, 0.1
    arms = [[1.4 * np.cos(turn), 1.4 * np.sin(turn), -0.2] for turn in (0, 2, 4)]
    jacobian = np.kron(np.eye(count), np.vstack([rows_at(arm, np.eye(3)) for arm in arms])).reshape(3 * count, 3, -1)
    free = random.normal([2, 0, -1, 0, 0, 0], 0.1, (count, 6)) * 1e-3
    free[7] *= 1e3
    impulses, problem = solve(jacobian, free.ravel(), mu, effort=70 * len(jacobian), tumbling=True)
    assert problem.residual <= problem.tolerance
    assert_coulomb(jacobian, free.ravel(), mu, impulses)
