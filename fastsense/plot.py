"""A picture of a word's senses among their neighbours."""

import textwrap
import warnings
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import Floats
from fastsense.common.files import replacing
from fastsense.embedding.geometry import normalise
from fastsense.errors import SettingsError
from fastsense.inventory.definitions import describe
from fastsense.inventory.inventory import POS_LETTERS
from fastsense.model import Model
from fastsense.tagging.printable import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ENDINGS = (".png", ".svg", ".pdf")
MAX_SENSES = 6
MAX_NEIGHBOURS = 30  # of each sense
COLOURS = ("#0b66b3", "#cf4f00", "#00825e", "#a83c8c", "#8a6d00", "#555555")  # apart also to the colour-blind
# Users' words stay text, whatever their matplotlibrc says.
STYLE = {"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none"}


class Group(NamedTuple):
    title: str
    meaning: str
    names: list[str]  # of the centre's neighbours
    vectors: Floats  # the centre's, then theirs


def plot_senses(model: Model, query: str, path: Path, top: int = 10, among: str = "words") -> None:
    """Draws the commonest senses of a word, or else the query itself, each with its `top` neighbours."""
    if path.suffix.lower() not in ENDINGS:
        raise SettingsError(f"The name of a plot must end with {', '.join(ENDINGS)}, unlike {path}.")
    try:
        from matplotlib import rc_context
        from matplotlib.figure import Figure
    except ImportError:
        raise SettingsError("Plots need matplotlib. In the clone, run: pip install '.[plot]'") from None
    groups = _groups(model, query, min(top, MAX_NEIGHBOURS), among)
    with rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")  # one for each character of another script
        figure = Figure(figsize=(11, 8.5), dpi=120)
        axes = figure.add_axes((0.03, 0.2, 0.94, 0.73))
        axes.set_title(f"“{printable(query)}” among its neighbours", fontsize=15)
        _draw(axes, groups)
        with replacing(path) as stream:
            figure.savefig(stream, format=path.suffix[1:].lower())


def _senses_of(model: Model, word: str) -> list[int]:
    """Those that have vectors. The inventory's counts choose among them, and then the corpus's."""
    if model.senses is None and not model.glossaries:
        return []
    inventory, vectors = model.full_inventory, model.full_sense_vectors
    parts = [(model.inventory, 0)]
    parts += [(layer.senses.inventory, len(layer.below.sense_synsets)) for layer in model.glossaries]
    senses = [
        shift + sense
        for part, shift in parts
        for pos in range(len(POS_LETTERS))
        if (entry := part.find_entry(word, pos)) >= 0
        for sense in part.senses(entry)
    ]
    rows = {sense: row for sense in senses if (row := vectors.row_of_sense[sense]) >= 0}
    return sorted(rows, key=lambda sense: (-inventory.sense_counts[sense], -vectors.counts[rows[sense]]))


def _groups(model: Model, query: str, top: int, among: str) -> list[Group]:
    inventory = model.full_inventory
    senses = _senses_of(model, query)[:MAX_SENSES]
    centres = inventory.sense_keys.take(senses) or [query]
    # A neighbour of several senses is drawn with the nearest.
    pairs = [
        (cosine, name, place)
        for place, found in enumerate(model.most_similar_many(centres, top, among))
        for name, cosine in found
        if name not in (query.lower(), *centres)
    ]
    owners = {name: place for _, name, place in sorted(pairs)}

    def shown(name: str) -> str:
        sense = inventory.find_sense(name) if name in centres or among == "senses" else -1
        return printable(inventory.synset_names[inventory.sense_synsets[sense]] if sense >= 0 else name)[:40]

    groups = []
    for place, centre in enumerate(centres):
        names = [name for name, owner in owners.items() if owner == place][::-1]
        meaning = printable(describe(inventory, senses[place])) if senses else ""
        vectors = np.array([model.vector(name) for name in (centre, *names)])
        groups.append(Group(shown(centre), meaning, list(map(shown, names)), vectors))
    return groups


def _flattened(groups: list[Group]) -> NDArray[np.float64]:
    """Points whose distances are as like those of the unit vectors as a plane allows."""
    from scipy.spatial.distance import pdist, squareform

    units = normalise(np.concatenate([group.vectors for group in groups])).astype(np.float64)
    if len(groups) > 1:  # or the picture would mostly show that senses are unlike words
        is_centre = np.concatenate([np.arange(len(group.vectors)) == 0 for group in groups])
        units[is_centre] += units[~is_centre].sum(axis=0) / max((~is_centre).sum(), 1) - units[
            is_centre
        ].mean(axis=0)
    left, sizes, _ = np.linalg.svd(units - units.mean(axis=0), full_matrices=False)
    points = np.pad(left * sizes, [(0, 0), (0, 2)])[:, :2]
    # In many dimensions all distances are alike, and squares part them. The constant leaves room for labels.
    wanted = squareform(pdist(units) ** 2 + 0.1)
    for _ in range(200):  # stress majorisation, from the principal components
        ratios = wanted / np.maximum(squareform(pdist(points)), 1e-9)
        points = (ratios.sum(axis=1)[:, None] * points - ratios @ points) / len(points)
    return points


def _draw(axes: "Axes", groups: list[Group]) -> None:
    points = _flattened(groups)
    parts = np.split(points, np.cumsum([len(group.vectors) for group in groups])[:-1])
    titles, names = [], []
    for group, part, colour in zip(groups, parts, COLOURS, strict=False):
        for point in part[1:]:
            axes.plot(*np.stack([part[0], point]).T, color=colour, alpha=0.18, linewidth=0.8)
        axes.scatter(part[1:, 0], part[1:, 1], s=14, color=colour)
        label = textwrap.shorten(f"{group.title}: {group.meaning}".rstrip(": "), 130, placeholder="…")
        axes.scatter(part[0, 0], part[0, 1], s=150, color=colour, marker="*", zorder=3, label=f" {label}")
        titles.append((group.title, part[0], {"color": colour, "fontsize": 11, "fontweight": "bold"}))
        names += [
            (name, at, {"color": colour, "fontsize": 9})
            for name, at in zip(group.names, part[1:], strict=True)
        ]
    axes.margins(0.1, 0.05)
    axes.set_axis_off()
    axes.autoscale_view()
    axes.legend(loc="upper left", bbox_to_anchor=(0, -0.02), frameon=False, fontsize=10)
    _label(axes, titles + names)


def _label(axes: "Axes", labels: list[tuple[str, NDArray[np.float64], dict[str, Any]]]) -> None:
    """Puts each label on the side of its point where it covers least."""
    from matplotlib.transforms import Bbox

    taken = [Bbox([at - 4, at + 4]) for at in axes.transData.transform([point for _, point, _ in labels])]
    for text, point, style in labels:
        label = axes.annotate(text, tuple(point), (0, 0), textcoords="offset pixels", va="center", **style)
        box = label.get_window_extent()
        shifts = [(x, y * box.height) for y, x in product((0, 0.7, -0.7, 1.3, -1.3), (11, -11 - box.width))]
        shift = min(shifts, key=lambda shift: box.translated(*shift).count_overlaps(taken))
        label.set_position(shift)
        taken.append(box.translated(*shift))
