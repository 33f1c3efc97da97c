"""The singular values of a training matrix, beside the weight that each method gives to its dimensions, as SVG."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from crosspair.arrays import Floats
from crosspair.errors import OutputError
from crosspair.formats.output import check_writable, open_output
from crosspair.retrieval.latent import Space
from crosspair.retrieval.svd import EXACT_SIZE, leading_svd
from crosspair.retrieval.training import DIMENSIONS
from crosspair.workers import Workers

_LEFT, _TOP, _WIDTH, _HEIGHT, _PANEL = 56, 40, 370, 250, 450
# Colours that stay apart for colour-blind readers, and dashes that show the lines that lie on each other.
_STYLES = {
    "VSM": 'stroke="#999" stroke-width="5"',
    "GVSM": 'stroke="#0072b2" stroke-width="2"',
    "ADE": 'stroke="#d55e00" stroke-width="2.5"',
    "LSI": 'stroke="#000" stroke-width="1.5" stroke-dasharray="5 4"',
}


def check_plot_output(path: Path) -> None:
    if path.suffix.lower() != ".svg":
        raise OutputError(f"Cannot write {path}: the plot's extension must be .svg.")
    check_writable(path)


def plot_spectrum(space: Space, path: Path, workers: Workers) -> None:
    """All the values of a small matrix, and twice the kept ones of a large one."""
    check_plot_output(path)
    kept, size = len(space.arrays["values"]), min(space.texts.shape)
    values = leading_svd(space.texts, size if size <= EXACT_SIZE else 2 * (kept or DIMENSIONS), workers).values
    k = min(kept or DIMENSIONS, len(values))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {2 * _PANEL} 340" font-family="sans-serif" '
        'font-size="12"><rect width="100%" height="100%" fill="#fff"/>',
        *_panel(0, f"Singular values of {space.texts.shape[0]:,} training texts", {"GVSM": values}),
        *_panel(_PANEL, f"Weight of each dimension, at k = {k:,}", method_weights(values, k)),
        "</svg>\n",
    ]
    with open_output(path) as stream:
        stream.write("\n".join(parts).encode())


def method_weights(values: Floats, k: int) -> dict[str, Floats]:
    """A cosine ignores scale, so GVSM's weights are given as shares of the first."""
    return {
        "VSM": np.ones(len(values)),
        "GVSM": values / values[0],
        "ADE": np.minimum(values / values[k - 1], 1),
        "LSI": (np.arange(len(values)) < k).astype(float),
    }


def _panel(offset: int, title: str, curves: dict[str, Floats]) -> Iterator[str]:
    count, highest = max(map(len, curves.values())), 1.05 * max(float(curve.max()) for curve in curves.values())
    yield f'<g transform="translate({offset + _LEFT} {_TOP})"><text y="-16" font-size="14">{title}</text>'
    for tick in _ticks(highest):
        y = _HEIGHT * (1 - tick / highest)
        yield f'<path d="M0 {y:.1f}h{_WIDTH}" stroke="#ddd"/>'
        yield f'<text x="-6" y="{y + 4:.1f}" text-anchor="end">{tick:g}</text>'
    for tick in _ticks(count):
        yield f'<text x="{_WIDTH * tick / count:.1f}" y="{_HEIGHT + 18}" text-anchor="middle">{tick:,g}</text>'
    yield f'<text x="{_WIDTH / 2}" y="{_HEIGHT + 38}" text-anchor="middle">Dimension</text>'
    for place, (name, curve) in enumerate(curves.items()):
        points = (f"{_WIDTH * at / count:.1f},{_HEIGHT * (1 - y / highest):.1f}" for at, y in enumerate(curve, 1))
        yield f'<polyline fill="none" {_STYLES[name]} points="{" ".join(points)}"/>'
        if len(curves) > 1:
            yield f'<path d="M{_WIDTH - 76} {36 + 18 * place}h28" {_STYLES[name]}/>'
            yield f'<text x="{_WIDTH - 42}" y="{40 + 18 * place}">{name}</text>'
    yield "</g>"


def _ticks(highest: float) -> Floats:
    unit = 10 ** np.floor(np.log10(highest / 6))
    step = next(unit * factor for factor in (1, 2, 5, 10) if highest / (unit * factor) <= 6)
    return np.arange(int(highest / step) + 1) * step
