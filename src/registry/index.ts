import { CALL_DETECTORS } from "../detectors/actions/judge.js";
import { approvals } from "../detectors/actions/checks/approvals.js";
import { capabilities } from "../detectors/actions/checks/capability.js";
import { loops } from "../detectors/actions/checks/loops.js";
import type { Check, Detector } from "../detectors/check.js";
import { LIMITS } from "../detectors/limits.js";
import { TOOL_DETECTORS } from "../detectors/mcp/definitions.js";
import { markerWriteBack } from "../detectors/methods/cut-marker.js";
import { OUTPUT_DETECTORS } from "../detectors/output/examine.js";
import { skillCommands } from "../detectors/skills/index.js";
import { TEXT_DETECTORS } from "../detectors/text/index.js";
import { serverSettings } from "../editors/audit/settings.js";
import { shadowedNames } from "../editors/audit/tools.js";
import { pinnedTools } from "../gateway/pins/checks.js";
import { toolDrift } from "../gateway/pins/drift.js";
import { REPLY_CHECKS } from "../guard/conversation/reply.js";
import { hashedTaints } from "../guard/memory/taint-findings.js";
import { RESTRAINTS } from "../guard/responses/restraints.js";
import { secondOpinion } from "../guard/second-opinion.js";
import { tampering } from "../integrations/claude-code/tampering.js";

/**
 * Every built-in detector. Each runner imports only its own list, so that a command loads no more than it uses; the
 * detectors that are named singly need what only one door knows. Only the build and the tests import this file.
 */
const DETECTORS: readonly Pick<Detector<never>, "checks">[] = [
  ...TEXT_DETECTORS.corroborating,
  ...TEXT_DETECTORS.standalone,
  secondOpinion,
  ...CALL_DETECTORS,
  capabilities,
  approvals,
  loops,
  hashedTaints,
  markerWriteBack,
  tampering,
  { checks: RESTRAINTS },
  { checks: REPLY_CHECKS },
  ...OUTPUT_DETECTORS,
  ...TOOL_DETECTORS,
  pinnedTools,
  toolDrift,
  skillCommands,
  serverSettings,
  shadowedNames,
  { checks: LIMITS },
];

export const CHECKS: readonly Check[] = DETECTORS.flatMap(({ checks }) => Object.values(checks));
