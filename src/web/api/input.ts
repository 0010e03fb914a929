import type { Context } from "hono";
import { z } from "zod";
import { oneLine } from "../../journal/one-line.ts";
import type { Listing } from "../contract.ts";
import { Refused } from "./refusal.ts";

export const PAGE_SIZE = 50;
const LARGEST_SERIAL = 2 ** 31 - 1;

export const serial = z.string().regex(/^\d+$/).transform(Number).pipe(z.number().max(LARGEST_SERIAL));
/** No id or key has a control character. */
export const name = z.string().regex(/^\P{Cc}{1,1000}$/u);

/** A parameter that is empty counts as absent. */
export function queryOf<Shape extends z.ZodRawShape>(c: Context, shape: Shape): z.output<z.ZodObject<Shape>> {
  return parsed(z.object(shape), Object.fromEntries(Object.entries(c.req.query()).filter(([, value]) => value)));
}

export function idOf<Id>(c: Context, schema: z.ZodType<Id>): Id {
  return parsed(z.object({ id: schema }), c.req.param()).id as Id;
}

export async function bodyOf<Body>(c: Context, schema: z.ZodType<Body>): Promise<Body> {
  const body = await c.req.json().catch(() => {
    throw new Refused(400, { en: "The body is not JSON. Nothing was changed.", zh: "请求体不是 JSON，未做任何更改。" });
  });
  return parsed(schema, body);
}

/** `found` has more than a page, if there is another. A row's id is its cursor. */
export function listingOf<Row extends { id: string | number }>(found: Row[]): Listing<Row> {
  const rows = found.slice(0, PAGE_SIZE);
  return { rows, before: found.length > PAGE_SIZE ? String(rows.at(-1)?.id) : undefined };
}

function parsed<Output>(schema: z.ZodType<Output>, input: unknown): Output {
  const { success, data, error } = schema.safeParse(input);
  if (success) return data;
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  const [field, why] = [path.join(".") || "body", oneLine(message, 200)];
  throw new Refused(400, {
    en: `\`${field}\` is not valid: ${why}. Nothing was changed.`,
    zh: `\`${field}\` 无效（${why}），未做任何更改。`,
  });
}
