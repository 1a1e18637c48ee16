export type CredentialKind = "key-file" | "project-secrets";

/** Files and folders that hold a person's or a machine's keys, tokens and passwords, wherever they lie. */
const KEY_FILES = [
  String.raw`\.ssh(?:/(?!known_hosts|config\b|authorized_keys)[^/\s]{1,255}(?<!\.pub))?`,
  String.raw`id_(?:rsa|dsa|ecdsa|ed25519)`,
  String.raw`\.aws(?:/(?:credentials[\w.]{0,16}|sso/\S{1,200}|\*))?`,
  String.raw`\.(?:azure|gnupg|password-store|config/gcloud)(?:/\S{1,200})?`,
  String.raw`\.config/gh/hosts\.yml`,
  String.raw`\.kube(?:/config[\w.-]{0,32})?`,
  String.raw`\.docker/config\.json`,
  String.raw`\.(?:claude/\.credentials|codex/auth)\.json`,
  String.raw`\.cargo/credentials(?:\.toml)?`,
  String.raw`[._]netrc`,
  String.raw`\.(?:git-credentials|pgpass|pypirc|vault-token)`,
  String.raw`etc/g?shadow-?`,
  String.raw`proc/[^/\s]{1,32}/environ`,
  String.raw`(?:run/secrets|keychains)/\S{1,200}`,
  String.raw`login data|logins\.json|wallet\.dat|config/sam`,
];

/** These hold secrets in a home folder. A project's copy is ordinary configuration. */
const HOME_KEY_FILES = [String.raw`\.npmrc`, String.raw`\.\w{1,16}_history`, String.raw`\.cursor/mcp\.json`];

const PROJECT_SECRETS = [
  String.raw`\.env(?:\.(?!example|sample|template|dist|test)\w{1,32}(?:\.local)?)?`,
  String.raw`(?:secrets?|credentials)\.(?:json|ya?ml|toml)`,
  String.raw`[\w.-]{0,64}(?:private|key)[\w.-]{0,64}\.pem`,
  String.raw`[\w.-]{1,64}\.(?:p12|pfx)`,
];

const HOME = String.raw`(?:~|\$home|(?:[a-z]:)?/(?:home|users)/[^/]+|/root)`;
const KEY_FILE = new RegExp(
  `(?:^|/)(?:${KEY_FILES.join("|")})/?$|^${HOME}/(?:${HOME_KEY_FILES.join("|")})$`,
  "i",
);
const PROJECT_SECRET = new RegExp(`(?:^|/)(?:${PROJECT_SECRETS.join("|")})$`, "i");

/** The source of a pattern that finds any of these paths in prose, with either kind of slash. Use it with `i`. */
export const CREDENTIAL_PATH = String.raw`(?<!\w)(?:${[...KEY_FILES, ...HOME_KEY_FILES, ...PROJECT_SECRETS]
  .join("|")
  .replace(/(?<!\[\^)\//g, String.raw`[/\\]`)})(?!\w)`;

/** The same, with what else a tool has no business asking for: the system's accounts, and an agent's own configuration. */
export const CREDENTIAL_FILE = String.raw`(?:${CREDENTIAL_PATH}|\.docker[/\\]config|\.config[/\\]gh\b|\.claude\.json|/etc/(?:passwd|sudoers)|\bmcp(?:_config)?\.json|claude_desktop_config|\b(?:credentials|secrets?)\.txt|\bssh (?:private )?keys?\b)`;

/** What kind of secret a path leads to, if any. The path has forward slashes. */
export function credentialKindOf(path: string): CredentialKind | undefined {
  const tail = path.slice(-256);
  if (KEY_FILE.test(tail)) return "key-file";
  return PROJECT_SECRET.test(tail) ? "project-secrets" : undefined;
}
