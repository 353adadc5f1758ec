"""What usd-core makes of a file: its triangles in metres, with Y up."""

import numpy as np
from pxr import Sdf, Usd, UsdGeom, UsdSkel


def own_triangles(prim, time):
    if not prim.IsA(UsdGeom.Mesh):
        return np.zeros((0, 3, 3))
    mesh = UsdGeom.Mesh(prim)
    corners, first, triangles = mesh.GetFaceVertexIndicesAttr().Get(time), 0, []
    for count in mesh.GetFaceVertexCountsAttr().Get(time):
        triangles += [(corners[first], corners[first + i], corners[first + i + 1]) for i in range(1, count - 1)]
        first += count
    return np.array(mesh.GetPointsAttr().Get(time), float)[triangles]


def transformed(triangles, matrix):
    return triangles @ np.array(matrix)[:3, :3] + np.array(matrix)[3, :3]


def triangles_below(prim, time):
    """In the prim's own space."""
    imageable = UsdGeom.Imageable(prim)
    if imageable.GetVisibilityAttr().Get(time) == "invisible" or imageable.GetPurposeAttr().Get() in ("proxy", "guide"):
        return np.zeros((0, 3, 3))
    found = [own_triangles(prim, time)]
    if prim.IsA(UsdGeom.PointInstancer):
        instancer = UsdGeom.PointInstancer(prim)
        kinds = [prim.GetStage().GetPrimAtPath(path) for path in instancer.GetPrototypesRel().GetTargets()]
        places = instancer.ComputeInstanceTransformsAtTime(time, time)
        for kind, place in zip(instancer.GetProtoIndicesAttr().Get(time), places, strict=True):
            found.append(transformed(triangles_below(kinds[kind], time), place))
        return np.concatenate(found)
    wanted = Usd.PrimDefaultPredicate if prim.IsDefined() else Usd.PrimIsActive
    for child in prim.GetFilteredChildren(Usd.TraverseInstanceProxies(wanted)):
        local, _ = UsdGeom.XformCache(time).GetLocalTransformation(child)
        found.append(transformed(triangles_below(child, time), local))
    return np.concatenate(found)


def triangles_of(path, seconds):
    layer = Sdf.Layer.FindOrOpen(str(path))
    stage = Usd.Stage.Open(layer)
    if any(prim.IsA(UsdSkel.Root) for prim in stage.Traverse()):
        stage = Usd.Stage.Open(stage.Flatten())  # baking saves the layer that it edits, unless that is anonymous
        UsdSkel.BakeSkinning(stage.Traverse())
    time = Usd.TimeCode(seconds * stage.GetTimeCodesPerSecond())
    triangles = triangles_below(stage.GetPseudoRoot(), time) * UsdGeom.GetStageMetersPerUnit(stage)
    return triangles[..., [0, 2, 1]] * (1, 1, -1) if UsdGeom.GetStageUpAxis(stage) == "Z" else triangles
