import type { ItemKind, ReviewItem } from "../../../review/item.ts";
import type { Tone } from "../parts/badge.tsx";
import type { IconName } from "../parts/icon.tsx";

export const KIND_ICONS: Record<ItemKind, IconName> = {
  effect: "send",
  action: "lock",
  repair: "wrench",
  output: "text",
};

export const STATUS_TONES: Record<ReviewItem["status"], Tone> = {
  open: "waiting",
  approved: "good",
  rejected: "off",
  resolved: "good",
  withdrawn: "plain",
};
