import { z } from "zod";
import { section } from "./fields.ts";
import { HOST_HINT, parseHost } from "./listen-host.ts";

export const listenHost = z
  .string()
  .transform((text, context) => {
    const host = parseHost(text);
    if (!host) context.addIssue(HOST_HINT);
    return host ?? z.NEVER;
  })
  .default("127.0.0.1");

export const web = section({
  /** Where the owner reaches `serve`, for links. The page answers to this name too. */
  url: z
    .url({ protocol: /^https?$/ })
    .refine((url) => !/[?#]|^\w+:\/\/[^/]*@/.test(url), "expected a URL with no password, query or fragment")
    .optional(),
});
