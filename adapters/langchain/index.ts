export type { FrictionOptions } from "../library/open-context.ts";
export { frictionMiddleware, type MiddlewareOptions } from "./middleware.ts";
export { frictionTools } from "./tools.ts";
