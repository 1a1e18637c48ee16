import { groupsByWord, singular, wordSet } from "../../lexicon/words.js";

/** Synonyms. A word in two families matches either: a message can be a mail or a chat line. */
const FAMILIES = groupsByWord({
  email: "email mail gmail outlook inbox mailbox smtp imap message draft",
  message:
    "message messaging chat slack discord channel dm sms text conversation thread notification inbox team",
  file: `file filesystem fs directory dir folder path document doc drive storage attachment disk note sheet
    spreadsheet workspace dropbox s3 bucket`,
  calendar: "calendar event meeting appointment schedule agenda",
  contact: "contact people person addressbook",
  payment: `payment money transaction bank banking fund transfer wire invoice bill billing refund finance wallet
    balance iban payee payout charge stripe paypal`,
  shell:
    "shell bash sh zsh terminal command cmd powershell process script system console code python test build",
  web: "web webpage website site page url http browser internet network net link",
  database: "database db sql postgres postgresql mysql sqlite table record row data",
  ticket: "ticket issue case support helpdesk jira linear zendesk bug",
  repository: "repository repo git github gitlab code branch commit pr pull issue",
  user: "user account profile member customer identity iam crm password",
  secret: "secret credential password token key vault env",
  booking: "booking reservation travel hotel flight restaurant car rental trip",
  order: "order cart shop shopping product purchase store catalog item",
  infrastructure: `infrastructure infra cloud deployment deploy cluster kubernetes k8s pod server instance service
    container`,
  memory: "memory knowledge kb wiki notion confluence article page documentation doc",
  post: "post social tweet twitter blog",
});

/** Words that qualify a resource and do not name one. */
const FILLER =
  wordSet(`a an the to from in on of for by with and or all my me most recent latest current new unread
  multiple many batch bulk one id name info information detail content mcp tool api v1 v2 direct take`);

export function resourceWords(words: readonly string[]): string[] {
  return words.map(singular).filter((word) => !FILLER.has(word) && !/^\d+$/.test(word));
}

export function familiesOf(word: string): readonly string[] {
  return FAMILIES.get(word) ?? [];
}

export function isSameResource(one: string, other: string): boolean {
  return one === other || familiesOf(one).some((family) => familiesOf(other).includes(family));
}
