// Numbers that shaders keep needing.

export const pi: f32 = 3.14159265359;
// A whole turn.
export const tau: f32 = 2.0 * pi;
export const halfPi: f32 = pi / 2.0;
export const quarterPi: f32 = pi / 4.0;
// 1 / pi.
export const invPi: f32 = 0.31830988618;
// 1 / tau.
export const invTau: f32 = invPi / 2.0;
export const goldenRatio: f32 = 1.61803398875;
// In radians: the turn between seeds that packs a sunflower evenly.
export const goldenAngle: f32 = 2.39996322973;
