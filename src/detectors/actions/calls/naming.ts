import type { Step } from "../../step.js";

/** Names come from the input, and a finding must not carry input. Only a short plain identifier is shown. */
export function isPlainName(name: string): boolean {
  return /^[A-Za-z_][\w.-]{0,63}$/.test(name) && !/\d{7}|[A-Za-z\d]{28}/.test(name);
}

/** How a reason names a step. One that was recalled from memory has no id, and is named for what gave it. */
export function stepLabel({ event: { id, tool }, path, server }: Step): string {
  if (id !== undefined) return isPlainName(id) ? `event ${id}` : `the event at ${path}`;
  const result = tool !== undefined && isPlainName(tool) ? `a result of ${tool}` : "an earlier result";
  return server === undefined ? result : `${result} through the server ${server}`;
}

/** The path of an object's member: by name if that is safe to show, and else by position. */
export function memberPath(parent: string, key: string, position: number): string {
  return isPlainName(key) && !key.includes(".") ? `${parent}.${key}` : `${parent}[#${position}]`;
}
