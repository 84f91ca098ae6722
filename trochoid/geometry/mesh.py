"""Solid shapes, lowered to manifold and from there to triangles."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import shapely
from manifold3d import CrossSection, Manifold, Mesh64, OpType
from numpy.typing import NDArray

from trochoid.geometry import shapes
from trochoid.geometry.curves import Floats
from trochoid.geometry.planar import Region, loops, to_region
from trochoid.geometry.sampling import circle_facets

Indices = NDArray[np.int64]

THINNEST_TRIANGLE = 1e-4
_OPERATIONS: dict[type, OpType] = {
    shapes.Union: OpType.Add,
    shapes.Difference: OpType.Subtract,
    shapes.Intersection: OpType.Intersect,
}


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Floats
    faces: Indices

    @classmethod
    def from_triangles(cls, triangles: Floats) -> Mesh:
        """Corners are joined only where they are equal, so that a crack stays a crack."""
        corners = np.ascontiguousarray(triangles.reshape(-1, 3) + 0.0, dtype=float)
        keys = corners.view(np.dtype((np.void, 24))).ravel()
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        return cls(corners[first], inverse.reshape(-1, 3))

    @cached_property
    def triangles(self) -> Floats:
        return self.vertices[self.faces]

    @cached_property
    def area_vectors(self) -> Floats:
        """Each triangle's outward normal, as long as its area."""
        a, b, c = self.triangles.transpose(1, 0, 2)
        return np.cross(b - a, c - a) / 2

    @cached_property
    def thicknesses(self) -> Floats:
        """Each triangle's least altitude."""
        longest = np.linalg.norm(self.triangles - self.triangles[:, [1, 2, 0]], axis=2).max(axis=1)
        return 2 * np.linalg.norm(self.area_vectors, axis=1) / np.maximum(longest, 1e-300)

    @property
    def volume(self) -> float:
        return float(np.sum(self.triangles[:, 0] * self.area_vectors) / 3)

    @cached_property
    def solid(self) -> Manifold:
        """Only for a closed mesh."""
        return Manifold(Mesh64(np.array(self.vertices), self.faces.astype(np.uint64)))

    def face_at(self, z: float) -> Region:
        """The flat face at a height, with exactly the mesh's own vertices."""
        level = (np.abs(self.triangles[..., 2] - z) < 1e-4).all(axis=1)
        return shapely.coverage_union_all(shapely.polygons(self.triangles[level][..., :2]))


@lru_cache(maxsize=256)
def to_solid(shape: shapes.Shape, tolerance: float) -> Manifold:
    match shape:
        case shapes.Extrude(region, height):
            return Manifold.extrude(CrossSection(loops(to_region(region, tolerance))), height)
        case shapes.Revolve(region):
            section = CrossSection(loops(to_region(region, tolerance)))
            return Manifold.revolve(section, revolve_facets(shape, tolerance))
        case shapes.Union(members) | shapes.Difference(members) | shapes.Intersection(members):
            solids = [to_solid(member, tolerance) for member in members]
            return Manifold.batch_boolean(solids, _OPERATIONS[type(shape)])
        case shapes.Placed(inner, pose):
            return to_solid(inner, tolerance).transform(pose.matrix[:3])
        case shapes.Named(inner):
            return to_solid(inner, tolerance)
    raise TypeError(f"{type(shape).__name__} is not a solid shape")


def revolve_facets(shape: shapes.Revolve, tolerance: float) -> int:
    return circle_facets(to_region(shape.region, tolerance).bounds[2], tolerance)


@lru_cache(maxsize=32)
def to_mesh(shape: shapes.Shape, tolerance: float) -> Mesh:
    """Triangles fit to be written: in a fixed order, and with no slivers on flat faces."""
    solid = to_solid(shape, tolerance)
    if not _is_prism(shape):
        # Booleans leave edges so short that single precision would fuse their ends.
        solid = solid.simplify(min(tolerance / 20, 5e-4))
    raw = solid.to_mesh64()
    mesh = Mesh(np.array(raw.vert_properties)[:, :3], np.array(raw.tri_verts, dtype=np.int64))
    return _in_fixed_order(_without_slivers(mesh))


def section_region(section: CrossSection) -> Region:
    """A manifold slice or projection, as shapely."""
    parts = []
    for piece in section.decompose():
        shell, *holes = sorted(piece.to_polygons(), key=lambda loop: -shapely.Polygon(loop).area)
        parts.append(shapely.make_valid(shapely.Polygon(shell, holes), method="structure"))
    return shapely.union_all(parts)


def _is_prism(shape: shapes.Shape) -> bool:
    return (
        _is_prism(shape.shape)
        if isinstance(shape, shapes.Named)
        else (isinstance(shape, shapes.Extrude))
    )


def _without_slivers(mesh: Mesh) -> Mesh:
    """Manifold clips ears, which leaves needles. Redo each flat face that has one, by Delaunay."""
    areas = np.linalg.norm(mesh.area_vectors, axis=1)
    normals = mesh.area_vectors / np.maximum(areas, 1e-300)[:, None]
    pending = (mesh.thicknesses < 20 * THINNEST_TRIANGLE) & (areas > 1e-10)
    kept = np.ones(len(areas), dtype=bool)
    redone = []
    while pending.any():
        seed = np.argmax(areas * pending)
        heights = (mesh.vertices - mesh.triangles[seed, 0]) @ normals[seed]
        flat = (np.abs(heights) < 1e-7)[mesh.faces].all(axis=1) & kept
        flat &= normals @ normals[seed] > -0.5
        pending &= ~flat
        pending[seed] = False
        if flat.sum() > 2 and (faces := _delaunay(mesh, flat, normals[seed])) is not None:
            kept &= ~flat
            redone.append(faces)
    return Mesh(mesh.vertices, np.concatenate([mesh.faces[kept], *redone]))


def _delaunay(mesh: Mesh, flat: NDArray[np.bool_], normal: Floats) -> Indices | None:
    """New triangles for a flat face, or None where they would not have the same border."""
    axis = int(np.abs(normal).argmax())
    plane = mesh.vertices[:, [(axis + 1) % 3, (axis + 2) % 3][:: int(np.sign(normal[axis]))]]
    border = _border(mesh.faces[flat])
    face = shapely.build_area(shapely.multilinestrings(plane[border]))
    if not face.is_valid:
        return None
    triangles = shapely.orient_polygons(shapely.constrained_delaunay_triangles(face))
    corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3] @ [1, 1j]
    used = np.unique(border)
    order = np.argsort(places := plane[used] @ [1, 1j])
    faces = used[order][np.searchsorted(places[order], corners)]
    return faces if np.array_equal(_border(faces), border) else None


def _border(faces: Indices) -> Indices:
    """The directed edges that have no twin, sorted."""
    start, end = faces.ravel(), faces[:, [1, 2, 0]].ravel()
    keys = np.setdiff1d(start << 32 | end, end << 32 | start)
    return np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1)


def _in_fixed_order(mesh: Mesh) -> Mesh:
    """Manifold's order depends on what else it has built, but our bytes must not."""
    used = np.unique(mesh.faces)
    used = used[np.lexsort(mesh.vertices[used].T)]
    rank = np.zeros(len(mesh.vertices), dtype=np.int64)
    rank[used] = np.arange(len(used))
    faces = rank[mesh.faces]
    faces = np.take_along_axis(faces, (faces.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
    return Mesh(mesh.vertices[used], faces[np.lexsort(faces.T)])
