import { consoleRoutes } from "../console/index.js";
import { conversationRoutes } from "../conversations/index.js";
import { litellmRoutes } from "../conversations/litellm.js";
import { rangeRoutes } from "../range/index.js";
import type { RouteGroup } from "../service.js";
import { evaluateRoutes } from "./evaluate.js";
import { instanceRoutes } from "./instance.js";
import { keyRoutes } from "./keys.js";
import { scanRoutes } from "./scan.js";
import { sessionRoutes } from "./session.js";
import { traceRoutes } from "./traces.js";
import { verdictRoutes } from "./verdicts.js";

/** Everything that the service answers. */
export const ROUTE_GROUPS: readonly RouteGroup[] = [
  evaluateRoutes,
  conversationRoutes,
  litellmRoutes,
  scanRoutes,
  traceRoutes,
  verdictRoutes,
  keyRoutes,
  sessionRoutes,
  instanceRoutes,
  rangeRoutes,
  consoleRoutes,
];
