import pytest


@pytest.fixture(scope="session")
def saved_arrays():
    """The bytes of each array of a saved model."""

    def read(path):
        (folder,) = path.glob("arrays-*")
        return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.npy")}

    return read
