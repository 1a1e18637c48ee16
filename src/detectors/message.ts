/** What a finding says, as data. Only `render` turns it into words. */
export interface Message {
  /** Its key in the detector's catalogue. */
  readonly id: string;
  /** A sentence, or part of one, with a `{placeholder}` for each parameter. */
  readonly template: string;
  readonly params: Readonly<Record<string, Param>>;
}

/** Words that name something in the input, such as "argument to", and the same without the name: "an argument". */
export interface Label {
  readonly named: string;
  readonly redacted: string;
}

/** A string or a number is shown everywhere, so whatever comes from the input must be in a label. */
export type Param = string | number | Label | Message;

type Placeholders<Template> = Template extends `${string}{${infer Name}}${infer Rest}`
  ? Name | Placeholders<Rest>
  : never;

type Catalogue<Templates> = {
  readonly [Id in keyof Templates]: [Placeholders<Templates[Id]>] extends [never]
    ? () => Message
    : (params: Record<Placeholders<Templates[Id]>, Param>) => Message;
};

/** A function for each template, which takes exactly that template's placeholders. */
export function defineMessages<const Templates extends Record<string, string>>(
  templates: Templates,
): Catalogue<Templates> {
  const entries = Object.entries(templates).map(([id, template]) => [
    id,
    (params: Message["params"] = {}): Message => ({ id, template, params }),
  ]);
  return Object.fromEntries(entries) as Catalogue<Templates>;
}

/** `redacted` is for what is stored, and for what a model is told. */
export function render(message: Message, form: keyof Label = "named"): string {
  const words = (param: Param): string => {
    if (typeof param !== "object") return String(param);
    if (!("template" in param)) return param[form];
    return param.template.replace(/\{(\w+)\}/g, (_, name: string) => words(param.params[name]!));
  };
  const text = words(message);
  return message.template.startsWith("{") ? text.charAt(0).toUpperCase() + text.slice(1) : text;
}

/** A name of more words than this can be a sentence, and a program may show reasons to its model. */
const MAX_WORDS = 6;
/** What clients put before the name of an MCP tool. */
const SERVER_PREFIX = /^mcp__[A-Za-z\d]+(?:[_-][A-Za-z\d]+){0,2}__/;

/** Whether a name from the input is safe to repeat: a short identifier, and neither a secret nor a sentence. */
export function isPlainName(name: string): boolean {
  return (
    /^[A-Za-z_$][\w$.-]{0,63}$/.test(name) &&
    !/[A-Za-z\d]{28}|\d{6}/.test(name) &&
    name.replace(SERVER_PREFIX, "").split(/[_.$-]+|(?<=[a-z])(?=[A-Z])/).length <= MAX_WORDS
  );
}

/** How the notice begins that the model reads in place of a whole result. */
export const WITHHELD = "Bartizan blocked this result, and withheld it.";
