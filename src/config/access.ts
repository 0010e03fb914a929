import { z } from "zod";
import { section } from "./fields.ts";

export const listenHost = z.string().min(1).default("127.0.0.1");

export const web = section({
  /** Where the owner reaches `serve`, for the links in notifications. */
  url: z.url({ protocol: /^https?$/ }).optional(),
});
