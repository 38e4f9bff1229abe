import pytest
from support.scene_files import Files


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


@pytest.fixture(scope="module")
def reused_files(tmp_path_factory):
    """For property tests, whose examples all run within one test."""
    return Files(tmp_path_factory.mktemp("files"))
