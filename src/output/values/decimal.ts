/** An exact number in its one spelling, such as `-1234.5`, so equal numbers are equal strings. */
export type Decimal = string;

const PLAIN_INTEGER = /^[1-9]\d*$/;

/** Reads what `String(number)` writes, and digits with needless zeros. */
export function decimal(written: string | number | bigint): Decimal {
  const text = String(written);
  if (PLAIN_INTEGER.test(text)) return text;
  const exponentAt = text.indexOf("e");
  return exponentAt < 0 ? shifted(text, 0) : shifted(text.slice(0, exponentAt), Number(text.slice(exponentAt + 1)));
}

/** Times ten to the power of `places`. */
export function shifted(value: string, places: number): Decimal {
  const sign = value[0] === "-" ? "-" : "";
  const mark = value.indexOf(".");
  let digits = mark < 0 ? value.slice(sign.length) : value.slice(sign.length, mark) + value.slice(mark + 1);
  let point = (mark < 0 ? value.length : mark) - sign.length + places;
  if (point < 1) [digits, point] = ["0".repeat(1 - point) + digits, 1];
  digits = digits.padEnd(point, "0");
  let [first, end] = [0, digits.length];
  while (first < point - 1 && digits[first] === "0") first++;
  while (end > point && digits[end - 1] === "0") end--;
  const size = end > point ? `${digits.slice(first, point)}.${digits.slice(point, end)}` : digits.slice(first, point);
  return size === "0" ? size : sign + size;
}

export function negated(value: Decimal): Decimal {
  if (value === "0") return value;
  return value[0] === "-" ? value.slice(1) : `-${value}`;
}

function placesOf(value: Decimal): number {
  const mark = value.indexOf(".");
  return mark < 0 ? 0 : value.length - mark - 1;
}

export function sum(a: Decimal, b: Decimal): Decimal {
  const places = Math.max(placesOf(a), placesOf(b));
  return shifted(String(BigInt(shifted(a, places)) + BigInt(shifted(b, places))), -places);
}

export function product(a: Decimal, b: Decimal): Decimal {
  if (b === "1") return a;
  return shifted(String(BigInt(a.replace(".", "")) * BigInt(b.replace(".", ""))), -placesOf(a) - placesOf(b));
}

/** As exact as a JSON number, since a third has no decimal. */
export function quotient(a: Decimal, b: Decimal): Decimal | undefined {
  const value = Number(a) / Number(b);
  return Number.isFinite(value) ? decimal(value) : undefined;
}

/** Below zero if `a` is less. */
export function order(a: Decimal, b: Decimal): number {
  if (a === b) return 0;
  // Rounding never reverses an order, so only a tie needs the exact difference.
  return Number(a) - Number(b) || (sum(a, negated(b))[0] === "-" ? -1 : 1);
}
