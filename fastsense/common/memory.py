"""How much memory this process may use."""

import os
from collections.abc import Iterator
from pathlib import Path

OWN_GROUPS, ALL_GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By controller: the second version of control groups names none.
LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}


def usable_bytes() -> int:
    limits = [path.read_text().strip() for path in _limit_files() if path.is_file()]
    physical = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min([physical, *(int(limit) for limit in limits if limit.isdigit())])


def _limit_files() -> Iterator[Path]:
    """A container, a batch scheduler or systemd may limit this process's group, or any group above it."""
    for line in OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else ():
        _, controller, name = line.split(":", 2)
        if controller in LIMIT_FILES:
            group = Path(name.lstrip("/"))
            for folder in group, *group.parents:
                yield ALL_GROUPS / controller / folder / LIMIT_FILES[controller]
