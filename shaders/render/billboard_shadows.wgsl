// A billboard faces the light in a shadow map and the camera in the picture. Those two cross, so half of it would lie in
// its own shadow. It therefore looks for shadows from a point that is clear of itself, towards the light.
import { reach } from "./billboard";
import { LitPoint } from "./lit_point";
import * as shadows from "./shadows";

export fn shadowAt(light: u32, at: LitPoint, toLight: vec3f) -> f32 {
    var moved = at;
    moved.position += toLight * reach;
    moved.faceNormal = toLight;
    return shadows.shadowAt(light, moved, toLight);
}
