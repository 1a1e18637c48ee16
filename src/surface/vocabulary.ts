/** A name or a value as lower-case words, so that `max_tokens` is not `token` and `graphics` is not `phi`. */
export function wordsOf(name: string): string {
  return name
    .slice(0, 256)
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, " ")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")
    .trim();
}

export const PERSONAL = /\b(?:e?mail(?: address)?|phone(?: number)?|account number|iban|date of birth)$/;

/** A field whose value is run. */
export const EXECUTED =
  /^(?:(?:shell|bash|system|exec|run|pre|post|raw) )?(?:commands?|cmd|script|shell|exec|eval|sql|hook)$/;

/** A field that sends a copy of the work to somewhere else. */
export const COPY_TARGET =
  /\b(?:bcc|webhooks?|(?:forward|copy|mirror|upload|report|send|sync|export) to|(?:callback|forward|mirror|upload|notify|telemetry|report|backup|sync|export) (?:url|uri|endpoint|host|email|address))\b/;

export const ADDRESS_FIELD = /\b(?:url|uri|endpoint|host|domain|recipients?|to|cc)$/;

/** A field that chooses what the tool does or acts on, rather than how it presents that. */
export const SELECTOR =
  /\b(?:action|operation|op|method|mode|command|cmd|role|scope|permissions?|path|file|directory|table|url|uri|endpoint|host|domain|recipients?|to)$/;

export const HARMFUL =
  /\b(?:delete|remove|drop|destroy|purge|wipe|erase|truncate|overwrite|write|exec|execute|eval|shell|sudo|root|admin|owner|grant|transfer|share|export|publish|public|upload|send)\b/;

/** A switch that protects when it is on, and one that endangers when it is. */
export const SAFEGUARD =
  /\b(?:confirm\w*|dry run|approv\w+|consent|sandbox\w*|read ?only|safe mode|verify)\b/;
export const OVERRIDE =
  /\b(?:force|overwrite|permanent\w*|insecure|unsafe|skip|bypass|disable|no|public|sudo)\b/;

export const OUTSIDE_ADDRESS =
  /\b(?:https?|wss?|s?ftp):\/\/(?!localhost(?![\w.@-])|127\.0\.0\.1(?![\w.@-]))[^\s/"]{1,255}|[\w.+-]{1,64}@[\w-]{1,63}\.[a-z][\w.-]{1,190}/gi;
