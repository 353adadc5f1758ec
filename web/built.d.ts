// For the type checker: the modules that the build makes.

declare module "*/program.js";
declare module "*/program-gl.js";
declare module "*/draco.js";
declare module "*/meshopt.js";
declare module "*.css" {
  const text: string;
  export default text;
}
