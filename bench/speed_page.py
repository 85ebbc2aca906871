"""The table and the plot of the speed page: python bench/speed_page.py BENCHMARK_JSON PLOT"""

from pathlib import Path

import click
import orjson
from experiments import table
from matplotlib import rc_context
from matplotlib.figure import Figure

BARS = {
    "test_text_to_auto[english-fast-1-5]": "ccgnum english-fast, text to AUTO",
    "test_onnxruntime[tagger alone]": "onnxruntime, a 2x128 tagger alone",
    "test_text_to_auto[english-1-5]": "ccgnum english, text to AUTO",
    "test_depccg_decoder": "depccg, its decoder alone",
}


@click.command(help=__doc__)
@click.argument("results", type=click.Path(exists=True, path_type=Path))
@click.argument("plot", type=click.Path(path_type=Path))
def main(results, plot):
    cases = {case["name"]: case for case in orjson.loads(results.read_bytes())["benchmarks"]}
    rows = []
    for name, case in cases.items():
        if name.startswith("test_command[") and name.endswith("-small]"):
            large = cases[name.replace("-small]", "-large]")]["extra_info"]["sentences/s"]
            rows.append([f"`{case['params']['case']}`", f"{case['stats']['median']:.1f}", f"{round(large, -1):,.0f}"])
    click.echo(table("Every command", ["command", "one sentence, s", "all, sentences/s"], rows))
    rates = sorted((cases[name]["extra_info"]["sentences/s"], label) for name, label in BARS.items())
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "ccgnum"}):
        figure = Figure(figsize=(7, 2), layout="constrained")
        axes = figure.subplots()
        colours = ["C0" if label.startswith("ccgnum") else "C7" for _, label in rates]
        axes.bar_label(
            axes.barh([label for _, label in rates], [rate for rate, _ in rates], color=colours), fmt=" {:,.0f}"
        )
        axes.set(xlabel="sentences a second, on one core", xmargin=0.12)
        figure.savefig(plot, metadata={"Date": None})


if __name__ == "__main__":
    main()
