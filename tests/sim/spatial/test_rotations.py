import numpy as np
from scipy.spatial.transform import Rotation

from pcmlab.sim.spatial import rotations

A, B = Rotation.random(20, random_state=1), Rotation.random(20, random_state=2)


def wxyz(rotation):
    return np.roll(rotation.as_quat(), 1, axis=-1)


def same(quaternions, rotation):
    return np.allclose(abs((quaternions * wxyz(rotation)).sum(axis=-1)), 1, rtol=0, atol=1e-14)


def test_products_and_inverses_match_scipy():
    assert same(rotations.multiply(wxyz(A), wxyz(B)), A * B)
    assert same(rotations.multiply(wxyz(A[0]), wxyz(B)), A[0] * B)
    assert same(rotations.inverse(wxyz(A)), A.inv())


def test_rotation_vectors_match_scipy():
    assert np.allclose(rotations.rotation_vectors(wxyz(A), wxyz(B[0])), (A * B[0].inv()).as_rotvec())
    assert same(rotations.from_rotation_vectors(A.as_rotvec()), A)
    assert same(rotations.power(wxyz(A), 3), A * A * A)
    assert rotations.power([1, 0, 0, 0], 5).tolist() == [1, 0, 0, 0]
