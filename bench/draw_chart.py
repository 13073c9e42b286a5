#!/usr/bin/env python3
"""Draws docs/images/speed.svg from the first table of queries in docs/performance.md."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
CHART = DOCS / "images" / "speed.svg"
COLOURS = {"One call": "#8db4d9", "In a batch": "#1f5c99"}
# In pixels.
WIDTH, LEFT, RIGHT, TOP, ROW, BAR = 720, 210, 50, 62, 36, 13


def speedups():
    """For each query, Jolt's time over ours in each column that has a figure."""
    table = re.search(r"^\| Query \|.*?\n\n", (DOCS / "performance.md").read_text("utf-8"),
                      re.M | re.S)[0]
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]]
                        for line in table.strip().splitlines())
    for query, *cells in rows:
        times = {column: float(re.sub(r"[^\d.]", "", cell))
                 for column, cell in zip(header[1:], cells) if cell}
        yield query, {form: times["Jolt"] / times[form] for form in COLOURS if form in times}


def chart():
    queries = list(speedups())
    scale = (WIDTH - LEFT - RIGHT) / max(max(ratios.values()) for _, ratios in queries)
    height = TOP + ROW * len(queries)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
             f'width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="13" fill="#222">',
             f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
             f'<text x="{LEFT}" y="22" font-weight="bold">Times as fast as Jolt Physics, on 1025² '
             'samples</text>']

    def bar(x, y, length, colour, label):
        parts.append(f'<rect x="{x}" y="{y}" width="{length:.1f}" height="{BAR}" fill="{colour}"/>')
        parts.append(f'<text x="{x + length + 5:.1f}" y="{y + BAR - 2}">{label}</text>')

    for place, (form, colour) in enumerate(COLOURS.items()):
        bar(LEFT + 100 * place, 32, BAR, colour, form)
    for row, (query, ratios) in enumerate(queries):
        top = TOP + ROW * row
        parts.append(f'<text x="{LEFT - 8}" y="{top + BAR * len(ratios) // 2 + 5}" '
                     f'text-anchor="end">{query}</text>')
        for place, (form, ratio) in enumerate(ratios.items()):
            bar(LEFT, top + (BAR + 1) * place, ratio * scale, COLOURS[form],
                f"{ratio:.{int(ratio < 9.95)}f}×")
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    CHART.write_text(chart(), "utf-8")
