"""Markdown tables and plots of sweeps."""

from matplotlib.figure import Figure


def table(title, header, rows):
    def line(cells):
        return (
            "| "
            + " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
            + " |"
        )

    return "\n".join([f"## {title}", "", *map(line, [header, ["---"] * len(header), *rows]), ""])


def plot(path, parameter, values, curves):
    """`curves` maps each label to its F1 at each of the parameter's values."""
    figure = Figure(figsize=(5.5, 3.2), layout="constrained")
    axes = figure.subplots()
    for label, scores in curves.items():
        axes.plot(
            values, scores, "--" if label.startswith("paper") else "-", marker="o", markersize=3, label=label
        )
    axes.set(xlabel=parameter, ylabel="F1")
    axes.legend(frameon=False, fontsize="small")
    figure.savefig(path, dpi=110)
