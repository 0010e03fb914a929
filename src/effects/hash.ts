import { hash } from "node:crypto";

export function hashOf(text: string): string {
  return hash("sha256", text);
}

/** For text that a service stores and hands back, perhaps trimmed or with other line ends. */
export function hashOfProse(text: string): string {
  return hashOf(text.replaceAll("\r\n", "\n").trim());
}
