/** An exact number in its one spelling, such as `-1234.5`, so equal numbers are equal strings. */
export type Decimal = string;

const AS_IT_IS = /^(?:[1-9]\d*|(?:0|[1-9]\d*)\.\d*[1-9])$/;
/** A double tells any two such numbers apart, and adds two such whole numbers exactly. */
const EXACT_DIGITS = 15;

/** Reads what `String(number)` writes, and digits with needless zeros. */
export function decimal(written: string | number | bigint): Decimal {
  const text = String(written);
  if (AS_IT_IS.test(text)) return text;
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
  if (Math.max(a.length, b.length) + places <= EXACT_DIGITS) {
    const scale = 10 ** places;
    const total = String(Math.round(Number(a) * scale) + Math.round(Number(b) * scale));
    return places === 0 ? total : shifted(total, -places);
  }
  return shifted(String(BigInt(shifted(a, places)) + BigInt(shifted(b, places))), -places);
}

/** How far apart two numbers are. */
export function distance(a: Decimal, b: Decimal): Decimal {
  return sum(a, negated(b)).replace("-", "");
}

/** For sets and maps, in which a short number is found faster as a double. */
export function lookupKey(value: Decimal): number | Decimal {
  return value.length <= EXACT_DIGITS ? Number(value) : value;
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
