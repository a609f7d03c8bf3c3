"""A posed stage, and what shapes touch in it."""

import ctypes
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from . import _convert, _raw
from ._convert import write_vec3
from ._errors import call
from ._records import Filter, Hit, StageRay, StageTransform, Triangle, TriangleId
from ._resource import Resource
from ._stage import Stage

Point = Sequence[float]


def _filter(filter: Filter | None) -> _raw.stagedb_filter | None:
    return None if filter is None else _convert.write_filter(filter)


class Pose(Resource):
    """Where each object of a stage is at one moment. A new one is at rest."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        parent = stage._live()
        self._create(_raw.stagedb_pose_create, _raw.stagedb_pose_destroy, parent, None,
                     parent=parent)

    def reset(self) -> None:
        with self._turn() as pose:
            _raw.stagedb_pose_reset(pose)

    def set_time(self, seconds: float) -> None:
        with self._turn() as pose:
            _raw.stagedb_pose_set_time(pose, seconds)

    def override(self, object: int, local: StageTransform | None) -> None:
        """Holds an object at a transform within its parent. None lets it go."""
        transform = None if local is None else _convert.write_transform(local)
        with self._turn() as pose:
            call(_raw.stagedb_pose_override, pose, object, transform)

    def set_enabled(self, object: int, enabled: bool) -> None:
        with self._turn() as pose:
            call(_raw.stagedb_pose_set_enabled, pose, object, enabled)

    def set_broken(self, object: int, broken: bool) -> None:
        with self._turn() as pose:
            call(_raw.stagedb_pose_set_broken, pose, object, broken)

    def is_active(self, object: int) -> bool:
        with self._turn() as pose:
            return _raw.stagedb_pose_is_active(pose, object)

    def is_mirrored(self, object: int) -> bool:
        with self._turn() as pose:
            return _raw.stagedb_pose_is_mirrored(pose, object)

    def _transform(self, get: Callable[[Any, int], Any], object: int) -> StageTransform:
        with self._turn() as pose:
            if transform := get(pose, object):
                return _convert.read_transform(transform[0])
        raise IndexError(f"the stage has no object {object}")

    def world(self, object: int) -> StageTransform:
        return self._transform(_raw.stagedb_pose_world, object)

    def local(self, object: int) -> StageTransform:
        return self._transform(_raw.stagedb_pose_local, object)

    def _hit(self, query: Callable[..., bool], *arguments: object) -> Hit | None:
        hit = _raw.stagedb_hit()
        with self._turn() as pose:
            return _convert.read_hit(hit) if query(pose, *arguments, hit) else None

    def _all(self, query: Callable[..., int], item: Any, *arguments: object) -> list[Any]:
        found = (item * 64)()
        with self._turn() as pose:
            while (count := query(pose, *arguments, found, len(found))) > len(found):
                found = (item * count)()
        return list(found[:count])

    def _triangles(self, query: Callable[..., int], *arguments: object) -> list[TriangleId]:
        return [_convert.read_triangle_id(item)
                for item in self._all(query, _raw.stagedb_triangle_id, *arguments)]

    def cast_segment(self, start: Point, end: Point, filter: Filter | None = None) -> Hit | None:
        return self._hit(_raw.stagedb_cast_segment, write_vec3(start), write_vec3(end),
                         _filter(filter))

    def cast_ray(self, origin: Point, direction: Point, filter: Filter | None = None) -> Hit | None:
        return self._hit(_raw.stagedb_cast_ray, write_vec3(origin), write_vec3(direction),
                         _filter(filter))

    def cast_rays(self, rays: Iterable[StageRay], filter: Filter | None = None) -> list[Hit | None]:
        """An answer for each ray, from one call of the library."""
        given = [_convert.write_ray(ray) for ray in rays]
        count, only = len(given), _filter(filter)
        has_hit, hits = (ctypes.c_bool * count)(), (_raw.stagedb_hit * count)()
        with self._turn() as pose:
            _raw.stagedb_cast_rays(pose, (_raw.stagedb_ray * count)(*given), count, only, has_hit,
                                   hits)
        return [_convert.read_hit(hit) if found else None for found, hit in zip(has_hit, hits)]

    def cast_sphere(self, start: Point, end: Point, radius: float,
                    filter: Filter | None = None) -> Hit | None:
        return self._hit(_raw.stagedb_cast_sphere, write_vec3(start), write_vec3(end), radius,
                         _filter(filter))

    def cast_capsule(self, start: Point, end: Point, half_axis: Point, radius: float,
                     filter: Filter | None = None) -> Hit | None:
        """`half_axis` goes from the capsule's centre to that of one cap."""
        return self._hit(_raw.stagedb_cast_capsule, write_vec3(start), write_vec3(end),
                         write_vec3(half_axis), radius, _filter(filter))

    def closest_point(self, point: Point, max_distance: float = math.inf,
                      filter: Filter | None = None) -> Hit | None:
        return self._hit(_raw.stagedb_closest_point, write_vec3(point), max_distance,
                         _filter(filter))

    def overlap_sphere(self, center: Point, radius: float,
                       filter: Filter | None = None) -> list[TriangleId]:
        return self._triangles(_raw.stagedb_overlap_sphere, write_vec3(center), radius,
                               _filter(filter))

    def overlap_capsule(self, center: Point, half_axis: Point, radius: float,
                        filter: Filter | None = None) -> list[TriangleId]:
        return self._triangles(_raw.stagedb_overlap_capsule, write_vec3(center),
                               write_vec3(half_axis), radius, _filter(filter))

    def box_candidates(self, box: Sequence[Point],
                       filter: Filter | None = None) -> list[TriangleId]:
        return self._triangles(_raw.stagedb_box_candidates, _convert.write_box(box),
                               _filter(filter))

    def box_objects(self, box: Sequence[Point], filter: Filter | None = None) -> list[int]:
        return self._all(_raw.stagedb_box_objects, ctypes.c_uint32, _convert.write_box(box),
                         _filter(filter))

    def triangle(self, id: TriangleId, filter: Filter | None = None) -> Triangle:
        arguments = _convert.write_triangle_id(id), _filter(filter)
        triangle = _raw.stagedb_triangle()
        with self._turn() as pose:
            if _raw.stagedb_triangle_read(pose, *arguments, triangle):
                return _convert.read_triangle(triangle)
        raise IndexError(f"the stage has no triangle {id}")

    def _contact(self, query: Callable[..., bool], id: TriangleId, *arguments: object) -> Hit:
        hit = self._hit(query, _convert.write_triangle_id(id), *arguments)
        if hit is None:
            raise IndexError(f"the stage has no triangle {id}")
        return hit

    def triangle_closest_point(self, id: TriangleId, point: Point,
                               filter: Filter | None = None) -> Hit:
        return self._contact(_raw.stagedb_triangle_closest_point, id, write_vec3(point),
                             _filter(filter))

    def triangle_closest_to_axis(self, id: TriangleId, center: Point, half_axis: Point,
                                 filter: Filter | None = None) -> Hit:
        return self._contact(_raw.stagedb_triangle_closest_to_axis, id, write_vec3(center),
                             write_vec3(half_axis), _filter(filter))
