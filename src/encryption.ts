import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Gives the nonce, the tag and the ciphertext in base64, joined by dots. Stored data has this form. */
export function encrypt(text: string, key: Buffer): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce);
  const ciphertext = Buffer.concat([cipher.update(text), cipher.final()]);
  return [nonce, cipher.getAuthTag(), ciphertext].map((part) => part.toString("base64")).join(".");
}

/** Undefined if it was encrypted under another key, changed, or cut short. */
export function decrypt(encrypted: string, key: Buffer): Buffer | undefined {
  const [nonce, tag, ciphertext] = encrypted.split(".").map((part) => Buffer.from(part, "base64"));
  if (nonce?.length !== NONCE_BYTES || tag?.length !== TAG_BYTES || !ciphertext) return undefined;
  const decipher = createDecipheriv(CIPHER, key, nonce).setAuthTag(tag);
  const text = decipher.update(ciphertext);
  try {
    decipher.final();
    return text;
  } catch {
    return undefined;
  }
}
