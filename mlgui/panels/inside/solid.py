"""The patches and points of a 3-D picture, painted from the back to the front."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from algorithms.core.arrays import Floats
from algorithms.core.marks import ColourRole, Role
from algorithms.core.solids import patches_of
from algorithms.core.views import Surface
from mlgui.canvas.painters import region_rgb, rgb, without_brown
from mlgui.canvas.symbols import Symbol, class_shape, is_raster, pixel_ratio, stamp
from mlgui.theme import look

FEW = 16  # points, up to which each is a landmark on the surface
MOST_POINTS = 700
FORWARD = 0.07  # of the surface's width
LAMP = np.array([-0.45, -0.75, -0.48])  # the way to it: left, up, and towards the eye


def thinned(surface: Surface) -> Surface:
    """With a quarter of the patches."""
    if not surface.mesh.size:
        return surface
    kept = np.ix_(*(np.r_[0 : size - 1 : 2, size - 1] for size in surface.mesh.shape[:2]))
    return replace(surface, mesh=surface.mesh[kept], shares=surface.shares[kept])


def paint_solid(
    painter: QPainter, size: QSize, surface: Surface, seen: Callable[[Floats], Floats], rough: bool
) -> None:
    """`seen` gives x, y and the distance from the eye, all in pixels."""
    if not is_raster(painter):
        _paint(painter, surface, seen)
    elif rough or pixel_ratio(painter) >= 2:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        _paint(painter, surface, seen)
        painter.restore()
    else:
        # Hard edges at twice the size, shrunk, are several times quicker than smooth ones.
        ratio = pixel_ratio(painter)
        large = QImage(size * ratio * 2, QImage.Format.Format_ARGB32_Premultiplied)
        large.fill(0)
        large.setDevicePixelRatio(2 * ratio)
        with QPainter(large) as own:
            _paint(own, surface, seen)
        small = large.scaled(size * ratio, mode=Qt.TransformationMode.SmoothTransformation)
        small.setDevicePixelRatio(ratio)
        painter.drawImage(QPointF(), small)


def _paint(painter: QPainter, surface: Surface, seen: Callable[[Floats], Floats]) -> None:
    dots = seen(np.empty((0, 3)) if surface.points is None else surface.points[-MOST_POINTS:])
    roles = surface.point_roles[-MOST_POINTS:] or (Role.MODEL,) * len(dots)
    patches = seen(np.concatenate([patches_of(surface.mesh), *(own for own, _ in surface.patches)]))
    colours = _colours(surface, _light(patches))
    # A cloud of points shows through.
    opacity = 90 if surface.patches else 255 if len(dots) <= FEW and surface.sticks is None else 215
    channels = np.clip(colours, 0, 255).astype(np.int64)
    fills = (channels @ [1 << 16, 1 << 8, 1] + (opacity << 24)).tolist()
    forward = FORWARD * np.ptp(patches[..., 0]) if surface.mesh.size else 0
    # Points lying on the surface are brought a little forward, so that it does not hide them.
    depths = np.r_[patches[..., 2].mean(axis=1), dots[:, 2] - forward]
    outline, outlines = create_qpolygonf(4), patches[..., :2]
    corners = ndarray_from_qpolygonf(outline)
    painter.setPen(Qt.PenStyle.NoPen)
    seams = (
        not is_raster(painter) and not surface.patches
    )  # smooth edges leave hairlines between the patches
    for k in np.argsort(-depths).tolist():
        if k < len(fills):
            corners[:] = outlines[k]
            painter.setBrush(QColor.fromRgba(fills[k]))
            if seams:
                painter.setPen(QPen(painter.brush(), 0.7))
            painter.drawPolygon(outline)  # PySide takes three times as long over the convex one
        else:
            n = k - len(fills)
            few = n >= len(dots) - surface.landmarks if surface.landmarks else len(dots) <= FEW
            stamp(painter, dots[None, n, :2], _symbol(roles[n], few, surface.landmarks > 0))


def _colours(surface: Surface, light: Floats) -> Floats:
    """Of the mesh's patches, then of the others."""
    background = QColor(look.theme.paper)
    paper = np.array([background.red(), background.green(), background.blue()])
    mesh, solid = patches_of(surface.shares).mean(axis=1), region_rgb(surface.roles)
    # The canvas's own colours are made brighter, since the lamp dims every patch.
    groups = [(0.75 * mesh, rgb(surface.roles)) if solid is None else (mesh, 1.25 * solid)]
    groups += [(np.full((len(own), 1), 0.6), rgb([role])) for own, role in surface.patches]
    lights = np.split(light[:, None], np.cumsum([len(shares) for shares, _ in groups])[:-1])
    colours = []
    for (shares, own), lit in zip(groups, lights, strict=True):
        strengths, mixed = without_brown(shares * lit, own)
        colours.append((lit - strengths.sum(axis=1, keepdims=True)) * paper + strengths @ mixed)
    return np.vstack(colours)


def _light(patches: Floats) -> Floats:
    """How bright each patch is, by how squarely it faces the lamp."""
    normals = np.cross(patches[:, 2] - patches[:, 0], patches[:, 3] - patches[:, 1])
    facing = np.abs(normals @ LAMP) / np.maximum(np.linalg.norm(normals, axis=1), 1e-12)
    brightness: Floats = 0.64 + 0.34 * facing
    return brightness


def _symbol(role: ColourRole, few: bool, centres: bool) -> Symbol:
    """A few points are landmarks, which have to stand out from a surface of their own colour."""
    shape = class_shape(role) if isinstance(role, int) else "disc"
    fill = look.theme.colour(role).rgba()
    if few and centres:
        return Symbol("diamond", 15 * look.scale, fill, look.theme.colour(Role.MODEL).rgba(), 1.8)
    if few:
        return Symbol(shape, 9 * look.scale, fill, look.theme.colour(Role.MODEL).rgba(), 1.2)
    return Symbol(shape, 7 * look.scale, fill, QColor(look.theme.paper).rgba(), 0.8)
