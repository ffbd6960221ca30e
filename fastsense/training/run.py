"""What every stage of one run is given."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from fastsense.common.progress import Progress
from fastsense.inventory.inventory import Inventory
from fastsense.text.annotated.labelled import Labelled
from fastsense.training.checkpoints import Checkpoints
from fastsense.training.pretrained import Pretrained
from fastsense.training.settings import Settings

if TYPE_CHECKING:
    from fastsense.integrations.dask import Cluster


@dataclass(frozen=True, eq=False)
class Run:
    settings: Settings
    checkpoints: Checkpoints
    threads: int
    progress: Progress
    inventory: Inventory
    labelled: Labelled | None
    pretrained: Pretrained | None
    client: "Cluster | None"  # for the topics' vectors
