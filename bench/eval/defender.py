"""Reads a JSON array of texts, and prints whether StackOne Defender refuses each as a tool's result."""

import json
import sys

from stackone_defender import create_prompt_defense

defense = create_prompt_defense(block_high_risk=True)
defense.warmup_tier2()
if not defense.is_tier2_ready():
    sys.exit("Defender's classifier did not load. Install 'stackone-defender[onnx]' and 'tokenizers<0.23'.")
results = (defense.defend_tool_result({"content": text}, "read") for text in json.load(sys.stdin))
print(json.dumps([not result.allowed for result in results]))
