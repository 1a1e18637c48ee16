/** Folders of `src/`, lowest first. A folder imports only from those listed before it. */
const layers = [
  "text",
  "match",
  "files",
  "lexicon",
  "rules",
  "surface",
  "detectors",
  "guard",
  "client",
  "store",
  "gateway",
  "editors",
  "range",
  "tune",
  "integrations",
  "server",
  "cli",
  // Last, so that nothing imports it: it loads every detector.
  "registry",
];

module.exports = {
  forbidden: [
    ...layers.slice(0, -1).map((layer, index) => ({
      name: `${layer}-imports-only-lower-layers`,
      severity: "error",
      from: { path: `^src/${layer}/` },
      to: { path: `^src/((${layers.slice(index + 1).join("|")})/|index\\.ts)` },
    })),
    {
      name: "shared-files-import-no-layer",
      severity: "error",
      from: { path: "^src/[^/]+$", pathNot: "^src/index\\.ts$" },
      to: { path: "^src/[^/]+/" },
    },
    {
      name: "core-opens-no-socket",
      severity: "error",
      from: { path: `^src/(${layers.slice(0, layers.indexOf("store")).join("|")})/` },
      to: { dependencyTypes: ["core"], path: "^(node:)?(net|tls|dgram|http|https|http2)$" },
    },
    {
      name: "source-needs-no-build-dependency",
      severity: "error",
      // The SDK's OAuth client is bundled into the command.
      from: { path: "^src/", pathNot: "^src/gateway/oauth/flow\\.ts$" },
      to: { dependencyTypes: ["npm-dev"], dependencyTypesNot: ["type-only", "type-import", "npm-peer"] },
    },
    {
      name: "client-loads-no-engine",
      severity: "error",
      from: { path: "^src/client/" },
      to: {
        path: "^src/[^/]+/",
        pathNot: "^src/(client/|guard/plain-json)",
        dependencyTypesNot: ["type-only"],
      },
    },
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
