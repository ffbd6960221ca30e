import pytest

from fastsense.common import memory


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        ("0::/", {"memory.max": 1000}),
        ("0::/slurm/job/step", {"slurm/job/memory.max": 1000, "slurm/job/step/memory.max": "max"}),
        ("5:cpu:/a\n4:memory:/docker/a", {"memory/memory.limit_in_bytes": 1000, "a/memory.max": 5}),
    ],
)
def test_the_tightest_limit_above_the_process_holds(tmp_path, monkeypatch, groups, files):
    for name, content in {"own": groups, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    monkeypatch.setattr(memory, "ALL_GROUPS", tmp_path)
    monkeypatch.setattr(memory, "OWN_GROUPS", tmp_path / "own")
    assert memory.usable_bytes() == 1000
    (tmp_path / "own").unlink()
    assert memory.usable_bytes() > 10**8
