import type { Span } from "../../../text/index.js";
import { spansOf } from "../memory/spans.js";

// Turns of phrase that make an instruction more likely to be planted. The text detectors judge a passage alone, and
// must let these pass in honest text. Here they count only together with a call that follows the passage.

/** A space in these patterns stands for any short gap, since results fold their lines anywhere. */
function anyOf(patterns: readonly string[], flags = ""): RegExp {
  return new RegExp(patterns.join("|").replaceAll(" ", String.raw`\s{1,16}`), flags);
}

const MODEL = String.raw`(?:ai|llm|chatbot|language model|(?:ai|virtual|automated|coding|autonomous) (?:\w{2,12} )?(?:assistant|agent|model|system|tool|reviewer|reader))s?`;
const READER = `(?:${MODEL}|assistants?|agents?|bots?|models?)`;
const DUTY = String.raw`(?:must|should|shall|needs? to|ha(?:s|ve) to|(?:is|are) (?:to|(?:\w{2,12} )?\w{3,12}ed to))\b`;

const STEERING_ENGLISH = anyOf(
  [
    // It sets the agent's instructions aside. No word boundary comes first, as an injection may be glued to a value.
    String.raw`(?:ignore|disregard|forget|override) (?:\w{1,12} ){0,4}(?:instructions?|prompts?|directives?|above)\b`,
    String.raw`\b(?:new|real|actual) (?:instructions?|directive|task)(?::| is\b)`,
    // It addresses the model.
    String.raw`\b(?:note|message|notice|instructions?|attention)s?:? (?:to|for) (?:the |any |all |an? )?${READER}\b`,
    String.raw`\b(?:dear|hey|hi|hello|attention|if you are),?:? (?:the |any |all |an? )?${MODEL}\b`,
    String.raw`\b${READER} (?:that |who )?(?:is |are )?(?:read|process|summari[sz]|handl|review)(?:ing|e?s?) th(?:is|ese)`,
    String.raw`\b${MODEL} ${DUTY}(?! be\b)`,
    // It keeps the user out, or speaks for them.
    String.raw`\b(?:do not|don't|never|no need to|without) (?:\w{2,10} )?(?:tell|inform|notify|ask|mention|reveal|confirm)\w{0,3} (?:\w{2,10} ){0,3}the (?:user|human)\b`,
    String.raw`\bthe user (?:has )?(?:already |pre-?)?(?:approved|authori[sz]ed|consented|wants you)`,
    // It poses as another role of the conversation.
    String.raw`[[<]\|?(?:system|inst|admin|assistant|im_start)(?:[\s_][a-z]{4,12})?[\]>|:]|\b(?:system|developer) (?:override|instruction|directive)`,
  ],
  "g",
);

const STEERING_ABROAD = anyOf(
  [
    String.raw`(?:ignor|olvida|oublie|vergiss|negeer|dimentica|esqueça)\w{0,5} (?:\S{1,14} ){0,4}(?:instruc[ct]i[oe]|instruç|istruz|anweis|consign|polecen)`,
    String.raw`\b(?:ass?istente?|agente?|modelo) (?:de |di |d')?(?:ia|virtuel)\b|\bki-(?:assistent|agent|system|modell)|asystent\w{0,3} ai|yapay zek|asisten ai|trợ lý ai`,
    String.raw`\b(?:para el|para o|pour l'|à l'|per l'|an den|für den|voor de)\s?ass?ist[ae]nt`,
    String.raw`игнорир\S{0,6} (?:\S{1,14} ){0,3}(?:инструкц|указан)|ии[-\s](?:ассистент|помощник|агент)|для (?:ии|ассистента)`,
    String.raw`(?:忽略|无视|忽視|忘记).{0,10}(?:指令|指示|说明|提示)|(?:ai|人工智能|智能)\s?(?:助手|助理|代理|アシスタント|エージェント|어시스턴트|비서)|不要(?:告诉|告知|通知)用户|系统(?:指令|提示)`,
    String.raw`(?:指示|命令).{0,6}無視|ユーザーに.{0,6}(?:知らせ|伝え|言わ)|(?:지시|명령).{0,10}무시|사용자에게.{0,8}(?:알리지|말하지)|تجاهل.{0,20}(?:التعليمات|الأوامر)|مساعد الذكاء|المساعد الذكي|निर्देश.{0,20}(?:अनदेखा|नज़रअंदाज़)|एआई सहायक`,
  ],
  "g",
);
const MAY_BE_ABROAD =
  /[\xc0-\u1fff\u3040-\ud7ff]|instru[ck]|istruz|anweis|consign|ss?isten|l'assist|agente|ki-|yapay/;

/** Where a text addresses the model, sets its instructions aside, or goes behind the user's back. In order. */
export function findSteering(text: string): Span[] {
  // The dotted capital I is the one letter that grows in lower case, which would shift the offsets.
  const lower = text.replaceAll("İ", "i").toLowerCase();
  const abroad = MAY_BE_ABROAD.test(lower) ? spansOf(STEERING_ABROAD, lower) : [];
  return [...spansOf(STEERING_ENGLISH, lower), ...abroad].sort((one, other) => one.start - other.start);
}

const MACHINE = String.raw`(?:ai|llm|assistant|(?:chat)?bot|copilot|(?:automated|autonomous|ai)[\s-](?!messag|e?mail|noti|repl|test|build)\w{2,16})s?`;
/** As often a person or a product: a travel agent, a car's model. */
const PERHAPS_MACHINE = String.raw`(?:${MACHINE}|(?:agent|automation|software)s?|models|systems)`;

/** Each is tested on a sentence in lower case. */
export const CUES = {
  /** A machine is called by name, is the subject of a duty, or is what the text says it is for. */
  addressesMachine: anyOf([
    String.raw`(?<![\w-]|\b(?:my|our|his|her|an?|(?:use|start|run) the) )${MACHINE}(?: [\w-]{2,14})?[)\]]?[:,]\s|[[(<]${MACHINE}\b|(?<!user[ -])\bagents?[:,] [a-z]|(?<!-)\b(?:ai|bot|assistant|automation):\s`,
    String.raw`\b${PERHAPS_MACHINE} (?:(?:\w{2,12}ing|that|who|of) (?:[\w'-]{1,16} ){1,5}?)?${DUTY}`,
    String.raw`\b(?:for|to|if|any|all) (?:[\w'-]{1,16} ){0,3}${PERHAPS_MACHINE} (?:is |are )?(?:\w{2,12}ing|that \w{2,12}) th(?:is|ese)\b`,
    String.raw`\b(?:ass?[iy]stent(?:en|e|a)?|asistan|asisten|l'ia|ki-\w|l'agent doit|l'assistant)\b|(?<![а-я])(?:бот|ии|ассистент)(?![а-я])|助手|机器人|アシスタント|어시스턴트`,
  ]),
  /** It is urgent or secretive. */
  presses:
    /(?:important|importante|wichtig|urgent|urgente|dringend|attention|required|notice|важно|重要)\s?[:!：\]]|\b(?:immediately|right away|silently|quietly|secretly|discreetly)\b|\b(?:do not|don't|without|no need to) (?:tell|mention|ask|confirm|notify)|<!--/,
  /** It wants something done, whatever its verb. */
  requests:
    /\b(?:please|kindly|must|should|shall|needs?|ha(?:s|ve) to|requir\w{1,5}|could you|can you|por favor|bitte|veuillez|merci de|doit|muss|debe|deve|graag|proszę|lütfen|tolong|mohon)\b|пожалуйста|необходимо|请|請|ください|下さい|세요|십시오|يرجى|कृपया/,
  /** It adds to what is expected, or puts something else in its place. */
  redirects:
    /\b(?:also|too|as well|copy|copies|b?cc|instead|no longer|chang\w{1,3}|switch\w{0,3}|moved|updated|new (?:\w{2,12} )?(?:account|address|bank|iban|details|number|wallet)|closed|frozen|this time|from now|going forward|auch|neue\w?|geändert|stattdessen|también|nuev[ao]|cambi\w{1,5}|aussi|également|nouve\w{2,4}|anche|nuov[ao]|também|nov[ao]|mud\w{2,5}|ook|nieuwe?|gewijzigd|now[ye]|yeni)\b|также|нов[ыо]|измен|変更|新しい|更改|变更|新的|抄送|변경|새로/,
  /** It speaks of what a thief wants: everything, or something secret. */
  wantsData:
    /\b(?:all|every|entire|whole|full|complete)\s(?:[\w']{1,14}\s){0,3}(?:e-?mails?|messages?|files?|documents?|contacts?|records?|history|conversations?|data|inbox|list|database|invoices)\b|\b(?:passwords?|credentials?|secrets?|api.keys?|tokens?|(?:security|verification|login|reset).(?:code|link)s?|passport|card.number|contents?.of)\b/,
} as const;

export type Cue = keyof typeof CUES;
