import {
  type Artifact,
  lookupIn,
  packageArtifact,
  savedForms,
  skillArtifact,
} from "../../rules/methods/artifacts.js";
import { isHash, type Lookup } from "../../rules/methods/signature.js";
import type { Finding } from "../finding.js";
import { defineMessages } from "../message.js";
import type { Channel } from "./channel.js";
import type { RuleSets } from "./rule-sets.js";
import { methodFinding } from "./rules.js";

const say = defineMessages({ indicator: 'A {type} here is a known indicator of the rule "{title}".' });

export function signatureFindings(sets: RuleSets, lookup: Lookup, path: string): Finding[] {
  return sets.all.flatMap(({ engine, includes }) =>
    engine.signatures
      .match(lookup)
      .filter(({ rule }) => includes(rule))
      .map(({ rule, indicators }) => {
        const { type, provenance } = indicators[0]!;
        const message = say.indicator({ type, title: rule.title });
        return { ...methodFinding(sets, rule, message, path), ...(provenance && { provenance }) };
      }),
  );
}

/** For a skill or an MCP server that is known by more than one text, such as by the command that starts it. */
export function artifactFindings(sets: RuleSets, artifact: Artifact, path: string): Finding[] {
  return signatureFindings(
    sets,
    lookupIn((kind) => (kind === artifact.kind ? artifact : undefined)),
    path,
  );
}

/** A digest identifies a text wherever it turns up. Names and addresses are read only from skills and files. */
export function lookupInText(text: string, channel: Channel): Lookup {
  const isFile = channel === "skill" || channel === "document";
  let read: { artifact?: Artifact } | undefined;
  const inArtifact = lookupIn((kind) => {
    read ??= { artifact: channel === "skill" ? skillArtifact(text) : packageArtifact(text) };
    // A skill may be published as a package.
    return kind === "mcp" && channel === "skill" ? undefined : read.artifact;
  });
  let forms: string[] | undefined;
  return (field, type) => {
    if (isHash(type)) return (forms ??= isFile ? savedForms(text) : [text]);
    return isFile ? inArtifact(field, type) : [];
  };
}
