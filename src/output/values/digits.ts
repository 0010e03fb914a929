import type { Notation } from "../rules/rule.ts";
import { type Decimal, decimal } from "./decimal.ts";
import { COMMA_CURRENCIES, type Unit } from "./units.ts";

function groupedBy(separator: string, mark: string): RegExp {
  const thousands = `[1-9]\\d{0,2}(?:${separator}\\d{3})+`;
  const lakhs = `[1-9]\\d?(?:,\\d\\d)+,\\d{3}`;
  const myriads = `[1-9]\\d{0,3}(?:,\\d{4}){2,}`;
  return new RegExp(`^(\\d*|${thousands}${mark === "." ? `|${lakhs}|${myriads}` : ""})(?:[${mark}](\\d+))?$`);
}

const WITH_POINT = groupedBy("[,，' _]", ".");
const WITH_COMMA = groupedBy("[.' ]", ",");
const UNGROUPED = /^\d+(?:\.\d\d?)?$/;

function readAs(style: RegExp, digits: string): Decimal | undefined {
  const [, whole, fraction = ""] = style.exec(digits) ?? [];
  return whole === undefined ? undefined : decimal(`${whole.replace(/\D/g, "")}.${fraction}`);
}

/** None for what is no number, such as 1.2.3. */
export function readDigits(digits: string, { decimalMark }: Notation, unit?: Unit, unitFollows = false): Decimal[] {
  if (UNGROUPED.test(digits)) return [decimal(digits)];
  const point = readAs(WITH_POINT, digits);
  if (point !== undefined && decimalMark !== "," && digits.length > 7) return [point];
  const comma = readAs(WITH_COMMA, digits);
  if (point === undefined) return comma === undefined ? [] : [comma];
  if (comma === undefined || comma === point || decimalMark === ".") return [point];
  if (decimalMark === ",") return [comma];

  // Only 1,234 and 1.234 are left. They are read the English way unless something speaks against it.
  const continental = unit !== undefined && COMMA_CURRENCIES.has(unit.dimension);
  const isDoubtful = digits.includes(",")
    ? continental && unitFollows && !digits.endsWith("00")
    : continental || (digits.endsWith(".000") && point !== "1");
  return isDoubtful ? [point, comma] : [point];
}
