"""Line plots, drawn by Matplotlib."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ccgnum.errors import CcgnumError, missing_extra
from ccgnum.files import PathLike
from ccgnum.saving import replacing

Lines = Mapping[str, tuple[Sequence[float], Sequence[float]]]  # the x and y values of each, by its label


def plot(lines: Lines, x: str, y: str, path: PathLike, log_x: bool = False) -> None:
    """The file's extension decides its format."""
    try:
        from matplotlib import rc_context
        from matplotlib.figure import Figure
    except ImportError:
        raise missing_extra("plots") from None
    kind = Path(path).suffix.lower()[1:]
    if kind not in ("svg", "png", "pdf"):
        raise CcgnumError(f"{path}: a plot's name ends in .svg, .png or .pdf")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "ccgnum", "text.parse_math": log_x}):
        figure = Figure(figsize=(6.4, 3.8), layout="constrained")
        axes = figure.subplots()
        drawn = [axes.plot(xs, ys, marker=".")[0] for xs, ys in lines.values()]
        axes.set(xlabel=x, ylabel=y, xscale="log" if log_x else "linear")
        axes.grid(alpha=0.3)
        axes.legend(drawn, lines)
        with replacing(path) as file:
            figure.savefig(file, format=kind, metadata={"Date": None} if kind == "svg" else None)
