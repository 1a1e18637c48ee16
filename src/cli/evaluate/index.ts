import { createReadStream } from "node:fs";
import { RISK_CODES } from "../../detectors/codes.js";
import { BartizanError, causeOf } from "../../errors.js";
import { decodeStream, DecodingError, type ReadOptions } from "../../files/index.js";
import { alertWarningsOf } from "../../guard/alerts/webhook.js";
import type { Core } from "../../guard/core.js";
import { evaluate } from "../../guard/evaluate.js";
import type { EvaluationResponse } from "../../guard/response.js";
import { TraceCollector } from "../../guard/traces/collector.js";
import { isExport, readExport } from "../../guard/traces/otlp.js";
import { decisionOf } from "../../guard/verdict.js";
import { Exit, Tally } from "../exit.js";
import { coreOf, type JudgingOptions } from "../options.js";
import { Progress } from "../progress.js";
import { readOptionsOf } from "../scan/file-options.js";
import { ENCODING_ADVICE } from "../scan/inputs.js";
import {
  counted,
  DECISION_STYLES,
  paint,
  print,
  printable,
  printError,
  printWarning,
  toJson,
} from "../terminal.js";
import { documentsIn } from "./documents.js";
import { locateProblems, parseEnvelope } from "./problems.js";

export interface EvaluateOptions extends JudgingOptions, ReadOptions {
  readonly format: "text" | "json";
}

const MAX_SHOWN = 5;

export async function evaluateCommand(file: string | undefined, options: EvaluateOptions): Promise<number> {
  if (file === undefined && process.stdin.isTTY) {
    printError("nothing to evaluate: give a file, or - for standard input");
    return Exit.error;
  }
  const core = await coreOf(options);
  for (const warning of alertWarningsOf(core.policies)) printWarning(warning);
  const { encoding } = await readOptionsOf(options);
  const isPiped = file === undefined || file === "-";
  const name = isPiped ? "<stdin>" : file;
  const isJson = options.format === "json";
  const tally = new Tally();
  const progress = new Progress();
  const report = (response: EvaluationResponse, place: string, more?: object): void => {
    tally.decisions[response.decision]++;
    print(
      isJson ? toJson({ ...response, ...more }) : describe(core, response, place, options.verbose ?? false),
    );
  };
  // One trace's spans may be spread over many lines, so its verdict comes at the end.
  let traces: TraceCollector | undefined;
  const collectTraces = (): TraceCollector =>
    new TraceCollector(
      () => core,
      ({ traceId, response }) => {
        report(response, `${name} ${traceId}`, { traceId });
      },
    );

  try {
    for await (const document of documentsIn(
      decodeStream(isPiped ? process.stdin : createReadStream(file), encoding),
    )) {
      if (!process.stdout.isTTY) progress.update(`Evaluating ${name}:${document.line}`);
      try {
        const value = parseEnvelope(document);
        if (isExport(value)) {
          const { spans, rejected } = readExport(value);
          await (traces ??= collectTraces()).add(spans);
          if (rejected.length > 0) throw new BartizanError("INVALID_SCHEMA", rejected);
        } else {
          report(await evaluate(core, value), `${name}:${document.line}`);
        }
      } catch (error) {
        if (!(error instanceof BartizanError)) throw error;
        tally.errors++;
        progress.clear();
        printError(locateProblems(error, name, document));
        // The line keeps its place in the output, so that results still pair with their envelopes.
        if (isJson)
          print(toJson({ ok: false, error: error.message, code: error.code, details: error.details }));
      }
    }
  } catch (error) {
    tally.errors++;
    printError(`${name}: ${causeOf(error)}${error instanceof DecodingError ? ENCODING_ADVICE : ""}`);
  }

  await traces?.flush();
  progress.clear();
  const failed = tally.errors > 0 ? `; ${counted(tally.errors, "error")}` : "";
  if (!isJson)
    print(
      paint(
        "bold",
        `Evaluated ${counted(tally.checked, traces ? "trace" : "envelope")}: ${String(tally)}${failed}.`,
      ),
    );
  if (tally.checked === 0 && tally.errors === 0) printError(`${name} holds no envelope`);
  return tally.exitCode(options.failOn);
}

function describe(core: Core, response: EvaluationResponse, place: string, isVerbose: boolean): string {
  const { decision, type, riskScore, deterministicFindings } = response;
  const policy = core.policies.byId.get(response.policy.id)!;
  const holding = deterministicFindings.filter((finding) => decisionOf(finding, policy) !== "allow");
  const shown = isVerbose ? deterministicFindings : holding.slice(0, MAX_SHOWN);
  const lines = [
    `${paint([DECISION_STYLES[decision], "bold"], decision)} ${printable(place)} (${type}, risk ${riskScore.toFixed(2)})`,
  ];
  for (const { code, reason, path, start, end, ruleId, waived } of shown) {
    const offsets = start === undefined ? "" : ` ${start}-${end ?? start}`;
    const note = waived === undefined ? "" : `, waived: ${waived}`;
    lines.push(
      `  ${code}: ${printable(reason)}`,
      paint("dim", printable(`    ${ruleId} at ${path}${offsets}${note}`)),
    );
  }
  if (holding.length > shown.length)
    lines.push(
      paint("dim", `  ${counted(holding.length - shown.length, "more finding")}; --verbose shows all.`),
    );
  if (holding[0]) lines.push(`  What to do: ${RISK_CODES[holding[0].code].remedy}`);
  return `${lines.join("\n")}\n`;
}
