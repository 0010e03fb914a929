import { type Field, readFields } from "./fields.ts";
import { effectiveStatus } from "./status.ts";

/** What rules may look at. None of it comes from the prompt, the model's output or a request id. */
export interface Evidence {
  httpStatus: number;
  /** The status that the body names, or else the HTTP status. */
  status: number;
  /** Messages and codes as the provider spelled them, one a line. */
  said: string;
  /** The same in lower case, with no links or ids, and with `snake_case` and `CamelCase` split into words. */
  words: string;
  /** Vendors' numeric codes. */
  codes: number[];
  fields: Field[];
  echoes: boolean;
  isPage: boolean;
}

const MAX_SAID_CHARS = 8000;

const TELLING_KEY =
  /err|message|msg|detail|code|type|status|reason|^(?:raw|title|description|cause|body|data|info|quotaid|quotalimit)$/;
const CODE_KEY = /code$|^(?:coden|errno)$/;

export function readEvidence(httpStatus: number, body: string, errorType: string | undefined): Evidence {
  const { fields, echoes } = readFields(body);
  const telling = fields.filter((field) => TELLING_KEY.test(field.key) && field.key !== "@type");
  const said = [errorType?.slice(0, 100) ?? "", ...telling.map((field) => field.value)]
    .join("\n")
    .slice(0, MAX_SAID_CHARS)
    .trim();
  const words = toWords(said);
  const status = effectiveStatus(httpStatus, fields, words);
  const isPage = body.trimStart().startsWith("<") && /<(?:!doctype|html|head|body)\b/i.test(body.slice(0, 1000));
  return { httpStatus, status, said, words, codes: numericCodes(telling, words), fields, echoes, isPage };
}

function toWords(text: string): string {
  return text
    .replace(/https?:\/\/[!#-&(-~]+/g, " ")
    .replace(/(?:request|trace|req)[ _-]?id["']?[:：=]? ?["']?[\w-]+/gi, " ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/’/g, "'")
    .replace(/[ \t_`*-]+/g, " ")
    .toLowerCase();
}

function numericCodes(fields: readonly Field[], words: string): number[] {
  const own = fields.filter((field) => CODE_KEY.test(field.key) && /^\d{1,7}$/.test(field.value));
  // MiniMax ends its message with the code, Zhipu opens with it, and gateways quote either.
  const quoted = words.matchAll(/\((\d{4})\) ?$|^\[(\d{4})\]|\bcode["']?: ?["']?(\d{4,6})\b/gm);
  return [
    ...own.map((field) => Number(field.value)),
    ...Array.from(quoted, (match) => Number(match[1] ?? match[2] ?? match[3])),
  ];
}
