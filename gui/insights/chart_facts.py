"""A chart that would show nothing more than a line of text is that line."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QCoreApplication

from ...core.catalog.charts import Chart, Topic

# Fewer values than this make no shape in a histogram.
_LEAST_VALUES = 30
_LISTED = 8


def as_fact(chart: Chart) -> str | None:
    """None for a chart that is worth drawing, and nothing for one that is not worth a word."""
    bars = [bar for bar in chart.bars if bar.count]
    total, names = sum(bar.count for bar in bars), [" ".join(bar.label.split())[:60] or '""' for bar in bars]
    all_single = all(bar.count == 1 for bar in bars)
    if not bars or chart.topic is Topic.CLASS_BY_POSITION:
        return "" if all_single else None
    if chart.topic is Topic.JOINTS:
        if all(bar.count == bar.counts[0] for bar in bars):
            return QCoreApplication.translate("Chart", "all {0:,} are visible in every pose").format(len(bars))
        if all_single:
            counts = (sum(bar.counts[state] for bar in bars) for state in range(3))
            return QCoreApplication.translate("Chart", "{0:,} visible, {1:,} hidden, {2:,} unlabelled").format(*counts)
        return None
    if any(" … " in name for name in names) and bars[0].span is not None:
        if not (total < _LEAST_VALUES or len(bars) == 1 or all_single):
            return None
        ends = names[0].split(" … ")[0], names[-1].split(" … ")[-1]
        return QCoreApplication.translate("Chart", "from about {0} to {1}").format(*ends)
    if len(bars) == 1 and not chart.left_out:
        return names[0] if total == 1 else QCoreApplication.translate("Chart", "always {0}").format(names[0])
    if all_single:
        listed = ", ".join(names[:_LISTED]) + (", …" if names[_LISTED:] else "")
        text = QCoreApplication.translate("Chart", "{0:,} values, each once: {1}")
        return text.format(len(bars) + chart.left_out, listed)
    return None


def without_tail(chart: Chart) -> Chart:
    """Less a long run of values that occur once. A rare class keeps its bar, as it may be a misspelling."""
    kept = tuple(bar for bar in chart.bars if bar.count > 1)
    single = len(chart.bars) - len(kept)
    if chart.topic not in (Topic.IMAGE_SIZES, Topic.VALUES) or chart.bars[0].span is not None or single <= _LISTED:
        return chart
    return replace(chart, bars=kept, left_out=chart.left_out + single)
