"""The static pictures of `explore`, drawn from the very data that the browser gets."""

import math

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter

from evalkit._checks import Array
from evalkit.plots._bundle import Data
from evalkit.plots.learning import draw_pair
from evalkit.plots.style import COLORS, GREY, INK, TINTS, figure, number, percent, styled
from evalkit.uncertainty import wilson_interval

ACCENT = "#5b3f9e"  # for what is none of the four outcomes; the same in figures.css
PERCENT = FuncFormatter(lambda share, _: percent(share, 0))
WHOLE = FuncFormatter(lambda count, _: number(count))


@styled
def corona(data: Data) -> Figure:
    people = data["people"]
    prevalence, sensitivity, specificity = (
        data[key]["start"] for key in ("prevalence", "sensitivity", "specificity")
    )
    ill = _whole(people * prevalence)
    tp, tn = _whole(ill * sensitivity), _whole((people - ill) * specificity)
    fp = people - ill - tn
    groups = [
        ("fn", ill - tp, "s", COLORS["fn"], "krank, Test negativ"),
        ("tp", tp, "o", COLORS["tp"], "krank, Test positiv"),
        ("fp", fp, "o", "none", "gesund, Test positiv"),
        ("tn", tn, "s", "none", "gesund, Test negativ"),
    ]
    fig, ax = figure(5.4)
    first = 0
    for key, count, marker, fill, meaning in groups:
        rows, columns = np.divmod(np.arange(first, first + count), 40)
        size, edge = (22, 0.6) if key == "tn" else (42, 1.5)
        label = f"{key.upper()} = {number(count)}: {meaning}"
        ax.scatter(
            columns, -rows, size, fill, marker=marker, edgecolors=COLORS[key], linewidths=edge, label=label
        )
        first += count
    precision = percent(tp / (tp + fp)) if tp + fp else "undefiniert"
    ax.set(
        title=f"{number(people)} Menschen, Precision {precision}",
        aspect="equal",
        xlim=(-1, 40),
        ylim=(-25, 1),
    )
    ax.axis("off")
    fig.legend(loc="outside lower center", frameon=False)
    return fig


@styled
def threshold(data: Data) -> Figure:
    stops, cut = np.array(data["stops"]), data["stops"].index(data["start"])
    fig, (*lanes, roc) = figure(7.4, rows=3, height_ratios=[1, 1, 2])
    parts = [(data["fp"], "tn", "fp"), (data["tp"], "fn", "tp")]
    for ax, name, (at_least, left, right) in zip(lanes, data["names"], parts, strict=True):
        colors = [COLORS[left]] * cut + [COLORS[right]] * (len(stops) - cut)
        ax.bar(stops, -np.diff(at_least, append=0), width=0.0085, align="edge", color=colors, log=True)
        ax.axvline(stops[cut], color=ACCENT)
        sides = [(left, at_least[0] - at_least[cut], -0.02, "right"), (right, at_least[cut], 0.02, "left")]
        for key, count, gap, side in sides:
            text = f"{key.upper()} = {number(count)}"
            ax.text(stops[cut] + gap, 0.75, text, ha=side, transform=ax.get_xaxis_transform())
        ax.set(
            title=f"tatsächlich {name}",
            ylabel="Anzahl",
            xlim=(0, 1.01),
            ylim=(0.6, data["fp"][0] + data["tp"][0]),
        )
        ax.yaxis.set_major_formatter(WHOLE)
        ax.minorticks_off()
    lanes[1].set_xlabel("Score")
    totals = np.array([data["fp"][0], data["tp"][0]])
    point = np.array([data["fp"][cut], data["tp"][cut]]) / totals
    roc.plot(*(data["roc"] / totals).T, color=INK)
    roc.plot([0, 1], [0, 1], ":", color=GREY)
    roc.plot(*point, "o", color=ACCENT, markersize=10, label=f"Schwelle {number(stops[cut], 1)}")
    roc.set(xlabel="FPR", ylabel="TPR")
    roc.legend(loc="lower right")
    return fig


@styled
def classes(data: Data, images: Array) -> Figure:
    counts, labels, (row, column) = np.array(data["counts"]), data["labels"], data["start"]
    confusions = counts - np.diag(counts.diagonal())
    fig, (ax, strip) = figure(6.6, rows=2, height_ratios=[8, 1])
    ax.imshow(confusions, cmap="Purples", vmin=0, vmax=2 * max(1, confusions.max()), aspect="auto")
    for (i, j), count in np.ndenumerate(counts):
        ax.text(j, i, str(count), ha="center", va="center", size=12)
    ax.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False, edgecolor=ACCENT, linewidth=3))
    ax.set_xticks(range(len(labels)), labels)
    ax.set_yticks(range(len(labels)), labels)
    ax.set(xlabel="vorhergesagt", ylabel="tatsächlich")
    ax.grid(visible=False)
    strip.imshow(np.hstack(list(images[data["shown"][row][column][:10]])), cmap="gray_r")
    strip.set_title(f"tatsächlich {labels[row]}, vorhergesagt {labels[column]}")
    strip.axis("off")
    return fig


@styled
def folds(data: Data) -> Figure:
    k = data["k"]["start"]
    plain, stratified = (data["splits"][key][data["k"]["stops"].index(k)] for key in ("plain", "stratified"))
    ways = {"der Reihe nach": plain[0], "gemischt": plain[1], "gemischt und stratifiziert": stratified[1]}
    fig, axes = figure(3 * (0.7 + 0.27 * k), rows=3, sharex=True)
    names = [f"Fold {i + 1}" for i in range(k)]
    for ax, (title, split) in zip(axes, ways.items(), strict=True):
        shares = [sum(fold["positives"]) / sum(fold["positives"] + fold["negatives"]) for fold in split]
        rest = ax.barh(names, 1, color="#d9d9d9")
        ax.barh(names, shares, color=ACCENT)
        ax.bar_label(rest, [percent(share) for share in shares], padding=6)
        ax.set(title=title, xlim=(0, 1.2), ylim=(k - 0.5, -0.5), xticks=[0, 0.5, 1])
        ax.xaxis.set_major_formatter(PERCENT)
        ax.grid(visible=False)
    axes[-1].set_xlabel(f"Anteil „{data['names'][1]}“")
    return fig


@styled
def costs(data: Data) -> Figure:
    thresholds = np.array([1, *data["thresholds"][1:], 0])
    alarms, misses = (
        np.array([*data[key], data[key][-1]]) * data[f"cost_{key}"]["start"] for key in ("fp", "fn")
    )
    total = alarms + misses
    best = int(total.argmin())
    usual = total[np.flatnonzero(thresholds >= 0.5)[-1]]
    fig, ax = figure(4.8)
    ax.fill_between(
        thresholds, misses, total, step="post", color=COLORS["fp"], alpha=0.55, label="Kosten der Fehlalarme"
    )
    stripes = {"facecolor": TINTS["fn"], "edgecolor": COLORS["fn"], "hatch": "//"}
    ax.fill_between(thresholds, misses, step="post", label="Kosten der übersehenen Fälle", **stripes)
    ax.step(thresholds, total, where="post", color=INK)
    ax.axvline(thresholds[best], color=ACCENT)
    ax.plot(thresholds[best], total[best], "o", color=ACCENT, markersize=10)
    title = f"beste Schwelle: {data['names'][best]}"
    ax.set(title=title, xlabel="Schwelle", ylabel="Gesamtkosten", xlim=(0, 1))
    ax.set_ylim(0, max(2.5 * total[best], 1.1 * usual) or 1)
    fig.legend(loc="outside lower center", frameon=False)
    return fig


@styled
def uncertainty(data: Data) -> Figure:
    sizes, n, share = data["n"]["stops"], data["n"]["start"], data["share"]["start"]
    successes = _whole(n * share)
    low, high = wilson_interval(successes, n)
    # Only sizes at which the share is nearly a whole count; the others would make the band jagged.
    smooth = [size for size in sizes if abs(_whole(size * share) / size - share) < 0.002]
    band = np.array([wilson_interval(_whole(size * share), size) for size in smooth])
    fig, ax = figure(3.8)
    ax.fill_between(smooth, *band.T, color=ACCENT, alpha=0.2, linewidth=0)
    ax.axhline(share, color=GREY, linestyle=":")
    ax.errorbar(n, share, [[share - low], [high - share]], fmt="o", color=ACCENT, capsize=6, linewidth=2.5)
    title = f"{number(successes)} von {number(n)}: {percent(low)} bis {percent(high)}"
    ax.set(title=title, xscale="log", xlabel="Testfälle n (logarithmisch)", ylabel="95-%-Konfidenzintervall")
    ax.xaxis.set_major_formatter(WHOLE)
    ax.yaxis.set_major_formatter(PERCENT)
    return fig


@styled
def learning(data: Data) -> Figure:
    size, capacity, name = data["size"], data["capacity"], data["name"]
    column, row = (slider["stops"].index(slider["start"]) for slider in (size, capacity))
    cuts = [
        (size, np.s_[row], "Trainingsbeispiele", f"{name}: {number(capacity['start'])}"),
        (capacity, np.s_[:, column], name, f"Trainingsbeispiele: {number(size['start'])}"),
    ]
    fig, axes = figure(6.8, rows=2, sharey=True, gridspec_kw={"hspace": 0.08})
    for ax, (slider, cut, xlabel, title) in zip(axes, cuts, strict=True):
        train, validation = (np.array(data[key])[cut] for key in ("train", "validation"))
        draw_pair(ax, np.array(slider["stops"]), train, validation, log=True)
        ax.axvline(slider["start"], color=ACCENT)
        ax.set(title=title, xlabel=xlabel, ylabel="Fehlerrate")
        ax.yaxis.set_major_formatter(PERCENT)
    ax.set_ylim(bottom=0)
    fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return fig


@styled
def fairness(data: Data) -> Figure:
    fig, axes = figure(4.6, rows=2, gridspec_kw={"hspace": 0.12})
    for ax, name, group in zip(axes, "AB", data["groups"], strict=True):
        prevalence, recall, fpr = (group[key]["start"] for key in ("prevalence", "recall", "fpr"))
        positives = data["people"] * prevalence // 100
        negatives = data["people"] - positives
        tp, fp = positives * recall // 100, negatives * fpr // 100
        counts = {"fn": positives - tp, "tp": tp, "fp": fp, "tn": negatives - fp}
        left = 0
        for key, count in counts.items():
            ax.barh(0, count, left=left, color=COLORS[key], label=f"{key.upper()} {number(count)}")
            left += count
        precision = percent(tp / (tp + fp)) if tp + fp else "undefiniert"
        rates = f"Recall {percent(recall / 100, 0)}, FPR {percent(fpr / 100, 0)}, Precision {precision}"
        ax.set(title=f"Gruppe {name}, Prävalenz {percent(prevalence / 100, 0)}\n{rates}", xlim=(0, left))
        ax.axis("off")
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=4, handlelength=1, columnspacing=1.2)
    return fig


def _whole(count: float) -> int:
    """Halves go up, also where floating point lands just short of them; the browser rounds alike."""
    return math.floor(count + 0.5 + 1e-9)
