import pytest

from fastsense.text.sources import InputOptions, read_blocks


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def read():
    """A source's documents as (id, text), with the pieces of each long one joined again."""

    def read(source, threads=1, **options):
        found, continues = [], False
        for block in read_blocks(source, InputOptions(**options), threads):
            documents = block.read()
            pairs = list(zip(documents.ids(), documents.texts(), strict=True))
            if continues:
                ((id_, piece),), (earlier_id, earlier) = pairs, found.pop()
                assert (id_, documents.offset) == (earlier_id, len(earlier))
                pairs = [(id_, earlier + piece)]
            found += pairs
            continues = documents.continues
        assert not continues
        return found

    return read
