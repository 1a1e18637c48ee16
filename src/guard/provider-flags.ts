import type { SemanticProvider } from "../detectors/providers/provider.js";
import { BartizanError } from "../errors.js";

/** A choice of provider as plain data, which a command line or another thread can give. */
export interface ProviderFlags {
  readonly onnx?: string;
  readonly onnxLabel?: string;
  readonly judgeUrl?: string;
  readonly judgeModel?: string;
}

export async function providerOf({
  onnx,
  onnxLabel,
  judgeUrl,
  judgeModel,
}: ProviderFlags): Promise<SemanticProvider | undefined> {
  if (onnxLabel !== undefined && onnx === undefined)
    throw new BartizanError("AGENT_SECURITY_NOT_CONFIGURED", "--onnx-label needs --onnx");
  if ((onnx ?? judgeUrl ?? judgeModel) === undefined) return undefined;
  const { judgeProvider, onnxProvider } = await import("../detectors/providers/index.js");
  if (onnx !== undefined && (judgeUrl ?? judgeModel) === undefined)
    return onnxProvider({ model: onnx, label: onnxLabel });
  if (onnx === undefined && judgeUrl !== undefined && judgeModel !== undefined) {
    return judgeProvider({ url: judgeUrl, model: judgeModel, apiKey: process.env.BARTIZAN_JUDGE_KEY });
  }
  throw new BartizanError(
    "AGENT_SECURITY_NOT_CONFIGURED",
    "give either --onnx, or both --judge-url and --judge-model",
  );
}
