import type { RiskCode } from "../../detectors/codes.js";
import type { Waiver } from "../policy/policy.js";

/** Something that a door stopped, cut or warned of. It quotes input, so it is for the person alone, and kept encrypted. */
export interface Incident {
  /** The same whenever the same call or passages are stopped again. */
  readonly id: string;
  readonly time: number;
  readonly door: string;
  readonly server?: string;
  readonly tool?: string;
  readonly subject: "call" | "text";
  /** A call is `held` or `blocked`, and a text is any of the others. */
  readonly outcome: "held" | "blocked" | "warned" | "cut" | "withheld";
  /** The file, address or command that the call names, or that the text came from. */
  readonly where?: string;
  readonly riskCodes: RiskCode[];
  readonly reasons: string[];
  /** Of a call, as JSON. */
  readonly arguments?: string;
  /** The suspect passages of a text, or those that a call took its values from. */
  readonly passages: readonly Quotation[];
  /** What allowing it for good would set aside. Empty if it can be allowed only once, or not at all. */
  readonly waivers: readonly Pick<Waiver, "ruleId" | "passageSha256">[];
  /** False for what no person's word releases, such as a session in quarantine. */
  readonly isReleasable: boolean;
}

/** Secrets are masked in all of it. */
export interface Quotation {
  readonly text: string;
  /** What a model reads there, if that is hidden or encoded. */
  readonly decoded?: string;
  readonly where?: string;
  readonly line?: number;
}

/** What a person has settled for good. */
export interface Exception {
  /** That of its incident, or a keyed hash of its file's path. */
  readonly id: string;
  readonly time: number;
  readonly waivers: readonly Waiver[];
  /** What was allowed, if it came from an incident. */
  readonly incident?: Incident;
  /** A project's own exceptions, which count only while the file is as it was when the person trusted it. */
  readonly file?: { readonly path: string; readonly sha256: string };
}
