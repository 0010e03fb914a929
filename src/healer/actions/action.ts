import { z } from "zod";

const file = z.string().min(1).describe("An absolute path within this install");
const path = z
  .array(z.union([z.string(), z.int().min(0)]))
  .min(1)
  .describe("Keys and list positions, from the top of openclaw.json");

const action = <const Name extends string, Shape extends z.ZodRawShape>(name: Name, does: string, shape: Shape) =>
  z.strictObject({ do: z.literal(name), ...shape }).describe(does);

/** All that a repair can do, whoever proposes it. None runs a command of the proposer's. */
export const actionSchema = z.discriminatedUnion("do", [
  action("config.set", "Sets one value", { path, value: z.json() }),
  action("config.remove", "Takes one key or list element out of force, and leaves it in a comment", { path }),
  action("config.move", "Renames or moves a key, with its value and comments", { path, to: path }),
  action("config.punctuate", "Mends the punctuation of a config file that does not parse", {
    file,
    reading: z.string().optional().describe("Which of several readings, as a finding named it"),
  }),
  action("config.restore", "Replaces the config with a good snapshot", {
    snapshot: z.string(),
    over: z.string().optional().describe("The content that it is meant to replace, as a finding named it"),
  }),
  action("config.variable", "Sets an unset variable, in .env, to the provider's key that it has just replaced", {
    variable: z.string().regex(/^[A-Z_][A-Z0-9_]*$/),
  }),
  action("file.allow", "Lets the owner, and nobody else, use a file or folder", { file }),
  action("log.trim", "Removes an old log, or the old part of one", { file }),
  action("memory.rebuild", "Rebuilds a database's damaged indexes, such as the memory index", { file }),
  action("database.restore", "Sets a database aside, for a snapshot if one is named", {
    file,
    snapshot: z.string().optional(),
  }),
  action("gateway.restart", "Starts the gateway through its own service, ending it first if it runs", {
    unlessAnswering: z.boolean().optional(),
  }),
  action("relay.move", "Moves clawmend's relay, and the routes to it, to a free port", {
    port: z.int().min(1024).max(65_535),
  }),
  action("doctor", "Runs `openclaw doctor --fix`, as a last resort", {}),
]);

export type Action = z.output<typeof actionSchema>;
export type ActionOf<Name extends Action["do"]> = Extract<Action, { do: Name }>;
