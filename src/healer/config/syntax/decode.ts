import { isUtf8 } from "node:buffer";

export interface Decoded {
  encoding: "UTF-8" | "UTF-16" | "GBK" | "Windows-1252";
  text: string;
}

/** Nothing, if the bytes are no text. A character that the end of the file cuts in two is dropped. */
export function decode(bytes: Buffer): Decoded | undefined {
  const decoded = asUtf16(bytes) ?? asUtf8(bytes) ?? asCodePage(bytes);
  // A crash can leave zeros after a whole file, and a stray control character is a typing error.
  const controls = decoded?.text.replace(/\0+$/, "").match(/[^\P{Cc}\t\r\n]|\ufffd/gu)?.length ?? 0;
  return decoded && controls <= 3 + decoded.text.length / 200 ? decoded : undefined;
}

function asUtf16(bytes: Buffer): Decoded | undefined {
  const head = bytes.toString("hex", 0, 4);
  const order = /^(fffe|(?!00)..00..00)/.test(head) ? "le" : /^(feff|00(?!00)..00)/.test(head) ? "be" : undefined;
  return order && { encoding: "UTF-16", text: new TextDecoder(`utf-16${order}`).decode(bytes, { stream: true }) };
}

function asUtf8(bytes: Buffer): Decoded | undefined {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes, { stream: true });
    return { encoding: "UTF-8", text };
  } catch {
    return undefined;
  }
}

/** Chinese in GBK is pairs of high bytes, and an accent in a Western code page stands alone. */
function asCodePage(bytes: Buffer): Decoded {
  const lines = bytes
    .toString("latin1")
    .split(/(?<=\n)/)
    .map((line) => Buffer.from(line, "latin1"));
  // A line may have been appended, in the console's code page, to a file in UTF-8. Short GBK can pass for UTF-8.
  const isMixed = lines.some((line) => isUtf8(line) && /[\u3000-\u9fff\ufeff]/.test(line.toString()));
  const runs =
    Buffer.concat(lines.filter((line) => !isUtf8(line)))
      .toString("latin1")
      .match(/[\x80-\xff]+/g) ?? [];
  const encoding = runs.filter((run) => run.length > 1).length * 2 > runs.length ? "GBK" : "Windows-1252";
  const decoder = new TextDecoder(encoding === "GBK" ? "gb18030" : encoding);
  const isKept = (line: Buffer): boolean => isUtf8(line) && (isMixed || encoding !== "GBK");
  return { encoding, text: lines.map((line) => (isKept(line) ? line.toString() : decoder.decode(line))).join("") };
}
