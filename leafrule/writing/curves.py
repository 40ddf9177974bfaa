"""A curve as a table, or as a picture."""

from collections.abc import Callable
from typing import Any

from leafrule.extras import require
from leafrule.judging.curve import Curve
from leafrule.judging.sweeps import MOST_SETTINGS, SWEEPS
from leafrule.wording import aligned, percent, printable
from leafrule.writing.figures import saved
from leafrule.writing.markup import colour

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")

Lines = dict[str, list[Any]]  # By name, a figure for each setting.


def _columns(curve: Curve) -> tuple[Lines, Lines, Lines]:
    """The size, the errors, and the squared error's parts."""

    def column(name: str) -> list[Any]:
        return [getattr(point, name) for point in curve.points]

    size, errors = {}, {f"cross-validated {curve.measure}": column("validated_error")}
    if SWEEPS[curve.sweep].has_whole_tree:
        size = {"leaves": column("leaves")}
        errors = {f"training {curve.measure}": column("training_error")} | errors
    elif _is_rate(curve):
        errors = {
            curve.measure.replace("error", "accuracy"): [1 - x for x in column("validated_error")]
        }
    parts = {name: column(name.replace(" ", "_")) for name in ("squared error", "bias", "variance")}
    return size, errors, parts


def _is_rate(curve: Curve) -> bool:
    return curve.measure in ("error", "weighted error")


def _wordings(curve: Curve) -> tuple[Callable[[float], str], Callable[[float], str]]:
    """Of the errors, and of the parts."""
    if curve.measure == "squared error":
        least = min(point.squared_error for point in curve.points)
        places = max(0, 3 - int(f"{least:e}".partition("e")[2]))  # For four digits.
        layout = f"{{:,.{places}f}}" if least > 1e-4 else "{:.4g}"
        return layout.format, layout.format
    return percent if _is_rate(curve) else "{:.4f}".format, percent


def curve_lines(curve: Curve) -> list[str]:
    (size, errors, parts), (error, part) = _columns(curve), _wordings(curve)
    if curve.measure == "squared error":  # It has a column already.
        del parts["squared error"]
    columns = [
        [curve.sweep, *(str(point.setting) for point in curve.points)],
        *([name, *map("{:,}".format, figures)] for name, figures in size.items()),
        *([name, *map(error, figures)] for name, figures in errors.items()),
        *([name, *map(part, figures)] for name, figures in parts.items()),
    ]
    best = (
        f"Best: --{curve.sweep} {curve.best.setting}, with {error(curve.best.validated_error)} "
        f"cross-validated {curve.measure}."
    )
    return [
        curve.method,
        "",
        *aligned(list(zip(*columns, strict=True)), ">"),
        "",
        *[best] * bool(size),
        "Bias and variance add up to the squared error on the same held-out rows; bias includes noise.",
    ]


def draw(curve: Curve, title: str, suffix: str) -> bytes:
    size, errors, parts = _columns(curve)
    is_number, is_rate = curve.measure == "squared error", _is_rate(curve)
    panels = [
        ("Error" if size or not is_rate else "Accuracy on held-out rows", errors, is_rate),
        ("Squared error = bias (with noise) + variance", parts, not is_number),
        *[("Size", size, False)] * bool(size),
    ]
    figure = require("matplotlib.figure", "plot", "drawing a curve").Figure(
        (4.5 * len(panels), 5), 120, layout="constrained"
    )
    figure.suptitle(f"{printable(title)}\n{curve.method}", parse_math=False, fontsize=12)
    settings, looks = [point.setting for point in curve.points], enumerate("osD^v<")
    for axes, (heading, lines, is_share) in zip(
        figure.subplots(1, len(panels)), panels, strict=True
    ):
        for (label, heights), (place, marker) in zip(lines.items(), looks, strict=False):
            axes.plot(
                settings, heights, marker=marker, color=colour(place), label=label, clip_on=False
            )
        if size:
            best = curve.best.setting
            axes.axvline(best, color="#777777", linestyle=":", label=f"best: {best}")
        if is_share:
            axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
        _frame(axes, curve, heading)
    return saved(figure, suffix.removeprefix("."), "some of the title")


def _frame(axes: Any, curve: Curve, heading: str) -> None:
    settings = [point.setting for point in curve.points]
    is_wide = min(settings) > 0 and max(settings) > 2 * MOST_SETTINGS
    if is_wide and curve.sweep != "rows":
        axes.set_xscale("log")
    if curve.sweep != "rows" or not is_wide:
        axes.set_xticks(
            settings, map(str, settings), fontsize=9, rotation=45 * (max(settings) > 999)
        )
    axes.set(xlabel=SWEEPS[curve.sweep].axis)
    axes.set_title(heading, fontsize=11)
    axes.set_ylim(bottom=0)
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=2)
