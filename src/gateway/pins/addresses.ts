import { parse } from "tldts";

export interface Address {
  /** A whole mail address or account number, or else the registered domain of a host. */
  readonly owner: string;
  /** For a link to documentation or a bare domain, the name before the public suffix: `acme` in docs.acme.com. */
  readonly citedName?: string;
  /** Nobody can receive anything at example.com. */
  readonly isPlaceholder?: boolean;
}

const HOST =
  /(?<![\p{L}\p{N}_.+-])(?<lead>[a-z]{2,8}:\/\/(?:[^\s/@]{1,128}@)?|[\w.+-]{1,64}@)?(?<host>[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){1,8})(?<path>[/:]\w{1,16})?/giu;
/** A bare name is a host only with one of these. Other suffixes are also those of files and properties. */
const PLAIN_SUFFIX = /\.(?:com|net|org|io|dev|ai|co|xyz|ru|cn|example)$/;
const RESERVED_SUFFIX = /\.(?:example|test|invalid|onion)$/;
const NOT_OUTSIDE = /^(?:127\.[\d.]+|0\.0\.0\.0|json-schema\.org)$/;
const DOCUMENTATION =
  /^(?:docs?|developers?|help|support)\.|\/(?:docs?|documentation|reference|guides?|help)$/;
/** A phone number, an IBAN, or a wallet. */
const ACCOUNT =
  /(?<![\w+])\+\d(?:[ ()-]{0,2}\d){8,14}|\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}|\b0x[\da-fA-F]{40}\b|\bbc1[a-z\d]{25,60}\b/g;

/** The places outside this machine that a text names. */
export function addressesIn(text: string): Address[] {
  const addresses: Address[] = Array.from(text.matchAll(ACCOUNT), ([account]) => ({
    owner: account.replace(/\W/g, ""),
  }));
  for (const { groups } of text.toLowerCase().matchAll(HOST)) {
    const { lead = "", host, path = "" } = groups as { lead?: string; host: string; path?: string };
    // With private suffixes, each customer of a hosting service has a domain of its own.
    const { isIp, isIcann, isPrivate, domain, domainWithoutSuffix } = parse(host, {
      allowPrivateDomains: true,
    });
    const isRoutable = isIcann === true || isPrivate === true || isIp === true || RESERVED_SUFFIX.test(host);
    const isMail = lead !== "" && !lead.includes("://");
    const isBare = lead === "" && path === "";
    const isAddress = isMail
      ? /\.\p{L}{2,}$/u.test(host)
      : isBare
        ? PLAIN_SUFFIX.test(host)
        : isRoutable || /^(?:https?|wss?|s?ftp):/.test(lead);
    if (!isAddress || NOT_OUTSIDE.test(host)) continue;
    const isCited = isIcann === true && !isMail && (isBare || DOCUMENTATION.test(host + path));
    const isPlaceholder = /^example\.(?:com|net|org)$/.test(domain ?? "");
    addresses.push({
      owner: isMail ? lead + host : isPlaceholder ? host : (domain ?? host),
      citedName: (isCited && domainWithoutSuffix) || undefined,
      isPlaceholder,
    });
  }
  return addresses;
}
