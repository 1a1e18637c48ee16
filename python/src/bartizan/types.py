"""The service's requests and replies, under its own field names."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired, TypedDict

Source = Literal["user", "retrieved_webpage", "email", "document", "tool_result", "memory", "other"]
Mode = Literal["observe", "enforce"]
Decision = Literal["allow", "review", "block"]
ScanSeverity = Literal["low", "medium", "high", "critical"]


class ContextInput(TypedDict):
    """Something the agent is about to read."""

    content: str
    source: Source
    trustLevel: Literal["trusted", "mixed", "untrusted", "unknown"]
    intendedUse: NotRequired[str]


class _ToolCall(TypedDict):
    tool: str
    arguments: Mapping[str, object]


class _Text(TypedDict):
    source: Source
    content: str


class ActionInput(TypedDict):
    """Something the agent is about to do."""

    userIntent: str
    proposedAction: _ToolCall
    grantedCapabilities: Sequence[str]
    context: NotRequired[Sequence[_Text]]


class _Destination(TypedDict):
    kind: Literal["user", "email", "webhook", "tool", "log", "public", "other"]
    identifier: NotRequired[str]


class OutputInput(TypedDict):
    """Something the agent is about to send."""

    content: str
    destination: _Destination
    allowedDataClasses: Sequence[str]
    purpose: NotRequired[str]


class _Server(TypedDict, total=False):
    name: str
    origin: str


class ToolDefinition(TypedDict):
    name: str
    description: NotRequired[str]
    inputSchema: NotRequired[Mapping[str, object]]


class McpInput(TypedDict):
    """What an MCP server offers (`manifest`, with `tools`) or returns (`runtime_output`, with `content`)."""

    phase: Literal["manifest", "runtime_output"]
    grantedCapabilities: Sequence[str]
    server: NotRequired[_Server]
    tools: NotRequired[Sequence[ToolDefinition]]
    tool: NotRequired[str]
    content: NotRequired[str]


class _Event(TypedDict):
    kind: Literal[
        "user_message", "model_message", "retrieval", "tool_call", "tool_result", "approval", "system_event"
    ]
    timestamp: NotRequired[str]
    source: NotRequired[Source]
    content: NotRequired[str]
    tool: NotRequired[str]
    arguments: NotRequired[Mapping[str, object]]


class TraceEvent(_Event):
    id: str


class TraceInput(TypedDict):
    """What an agent has done."""

    goal: str
    events: Sequence[TraceEvent]


class _PolicyChoice(TypedDict, total=False):
    id: str


class _Metadata(TypedDict, total=False):
    requestRef: str


class _Envelope(TypedDict, total=False):
    mode: Mode
    policy: _PolicyChoice
    metadata: _Metadata


class _ContextEnvelope(_Envelope):
    type: Literal["context"]
    input: ContextInput


class _ActionEnvelope(_Envelope):
    type: Literal["action"]
    input: ActionInput


class _OutputEnvelope(_Envelope):
    type: Literal["output"]
    input: OutputInput


class _McpEnvelope(_Envelope):
    type: Literal["mcp"]
    input: McpInput


class _TraceEnvelope(_Envelope):
    type: Literal["trace"]
    input: TraceInput


Envelope = _ContextEnvelope | _ActionEnvelope | _OutputEnvelope | _McpEnvelope | _TraceEnvelope


class ConversationRequest(_Envelope):
    format: Literal["openai-chat", "openai-responses", "anthropic-messages"]
    conversation: Mapping[str, object]
    """A request to that API, with the model's reply added to it if that is to be judged."""
    goal: NotRequired[str]
    grantedCapabilities: NotRequired[Sequence[str]]
    attributes: NotRequired[Mapping[str, object]]
    allowedDataClasses: NotRequired[Sequence[str]]


class SessionOptions(TypedDict, total=False):
    goal: str
    granted_capabilities: Sequence[str]
    policy: str
    mode: Mode
    attributes: Mapping[str, object]


class SessionEvent(_Event):
    id: NotRequired[str]


class SessionText(TypedDict):
    content: str
    tool: NotRequired[str]
    source: NotRequired[Source]
    unread: NotRequired[Sequence[str]]


class SessionCall(TypedDict):
    tool: str
    arguments: NotRequired[Mapping[str, object]]


class _Span(TypedDict, total=False):
    start: int
    """In UTF-16 units: see `bartizan.passage`."""
    end: int


class _Place(_Span):
    path: str


class Finding(_Place):
    code: str
    ruleId: str
    severity: Literal["informational", "low", "medium", "high", "critical"]
    confidence: float
    risk: float
    reason: str
    via: NotRequired[list[str]]
    tool: NotRequired[str]
    origin: NotRequired[_Place]
    waived: NotRequired[str]
    provenance: NotRequired[dict[str, object]]
    actions: NotRequired[list[str]]


class _Score(TypedDict):
    score: float


class _ModelSignal(_Score, _Span):
    path: NotRequired[str]


class _SkippedRule(TypedDict):
    ruleId: str
    reason: str


class _RuleSignals(TypedDict):
    profile: NotRequired[str]
    skipped: list[_SkippedRule]


class _Signals(TypedDict):
    model: _ModelSignal
    provider: NotRequired[_Score]
    rules: NotRequired[_RuleSignals]


class _RequestedAction(TypedDict):
    action: str
    ruleIds: list[str]
    status: Literal["done", "host", "advised", "failed"]
    reason: NotRequired[str]


class _Policy(TypedDict):
    id: str
    version: str
    rulesVersion: str
    semanticVersion: str


class _Usage(TypedDict):
    credits: int
    latencyMs: int


class Verdict(TypedDict):
    ok: Literal[True]
    evaluationId: str
    type: Literal["context", "action", "output", "mcp", "trace"]
    mode: Mode
    decision: Decision
    riskLevel: Literal["none", "low", "medium", "high"]
    riskScore: float
    riskCodes: list[str]
    reasons: list[str]
    signals: _Signals
    deterministicFindings: list[Finding]
    actions: NotRequired[list[_RequestedAction]]
    policy: _Policy
    inputSha256: str
    createdAt: str
    usage: _Usage


class Evaluation(Verdict):
    idempotentReplay: bool


class JudgedStep(TypedDict):
    kind: Literal[
        "system",
        "user",
        "model",
        "call",
        "result",
        "attachment",
        "fetched",
        "reference",
        "definition",
        "answer",
    ]
    tool: NotRequired[str]
    callId: NotRequired[str]
    outcome: Literal["pass", "warn", "ask", "refuse"]
    replacement: NotRequired[object]
    """What the model should read in place of a result."""
    verdict: Verdict


class ConversationVerdict(Evaluation):
    """The verdict on the riskiest of the newest steps."""

    steps: list[JudgedStep]


class _Advisory(_Span):
    ruleId: str
    description: str
    severity: ScanSeverity
    rationale: str


class _Analysis(TypedDict):
    score: int
    severity: ScanSeverity
    categories: list[str]
    advisories: list[_Advisory]


class _ScanMeta(TypedDict):
    inputHash: str
    inputLength: int
    rulesVersion: str
    timestamp: str
    evaluationId: str


class _Queued(TypedDict):
    queueId: str
    status: Literal["pending"]
    pollEndpoint: str


class Scan(TypedDict):
    success: Literal[True]
    analysis: _Analysis
    meta: _ScanMeta
    deepAnalysis: NotRequired[_Queued]


class DeepAnalysis(TypedDict):
    deepScore: int
    confidence: float
    reasoning: str
    recommendations: list[str]


class ErrorDetail(TypedDict):
    path: str
    issue: str
