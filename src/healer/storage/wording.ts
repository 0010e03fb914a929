import type { Words } from "../../journal/causes.ts";

export const MB = 1024 * 1024;
const MOST_NAMED = 5;

export function sizeText(bytes: number): string {
  if (bytes >= 1024 * MB) return `${(bytes / 1024 / MB).toFixed(1)} GB`;
  return bytes >= MB ? `${Math.round(bytes / MB)} MB` : `${Math.ceil(bytes / 1024)} KB`;
}

export function listOf(items: string[]): Words {
  const [named, more] = [items.slice(0, MOST_NAMED), items.length - MOST_NAMED];
  return {
    en: named.join(", ") + (more > 0 ? ` and ${more} more` : ""),
    zh: named.join("、") + (more > 0 ? ` 等 ${items.length} 项` : ""),
  };
}
