import type { Finding } from "../finding.js";
import type { Label } from "../message.js";
import type { Settings } from "../settings.js";
import type { Contents } from "./fields.js";
import type { Company } from "./shadowing.js";
import type { ListedTool } from "./tool.js";

/** One tool of a listing, with all that a detector may consult about it. */
export interface Offer {
  readonly tool: ListedTool;
  readonly path: string;
  readonly label: Label;
  readonly contents: Contents;
  readonly company: Company;
  /** The tool of the same listing whose name this one's repeats or imitates, and its position. */
  readonly twin?: readonly [ListedTool, number];
  readonly grantedCapabilities?: readonly string[];
  readonly settings: Settings;
  /** The rules, the model and the hidden-text check. */
  readonly inspect: (text: string) => Finding[];
}
