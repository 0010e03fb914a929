import { asObject, asString, parseJson } from "../../../protocols/json.ts";
import type { Write } from "../../write.ts";
import { pathIn, readSmallFile } from "../shell/files.ts";
import type { ShellCommand } from "../shell/place.ts";
import { commandWrite } from "./command-write.ts";
import { flagValue, type Options } from "./options.ts";

/** Words in an earlier command that suggest it changes the version in a way that we cannot follow. */
const MAY_CHANGE_VERSION = /version|package\.json|bump|changeset|release|^(pull|checkout|switch|merge|clone)$/;

/** `operand` is the folder or tarball after `publish`. */
export function npmPublish(command: ShellCommand, options: Options, operand = "."): Write {
  const folder = pathIn(flagValue(options, "prefix", "C", "dir", "cwd") ?? ".", operand);
  const members = ["w", "workspace", "filter", "F"].flatMap((name) => options.flags.get(name) ?? []);
  const isMany = ["r", "recursive", "ws", "workspaces"].some((name) => options.flags.has(name));
  const cwd =
    command.cwd === undefined || isMany || members.length > 1
      ? undefined
      : pathIn(pathIn(command.cwd, folder), members[0] ?? ".");
  const manifest = asObject(parseJson((cwd && readSmallFile(pathIn(cwd, "package.json"))) ?? ""));
  const name = asString(manifest.name);
  const signs = {
    reader: "npm",
    many: isMany || members.length > 1,
    quiet: ["s", "q", "silent", "loglevel"].some((flag) => options.flags.has(flag)),
  };
  const shared = { intent: "package.publish", payload: "", signs };
  if (!cwd || !name) {
    const target = ["npm", command.locate(folder), ...members].join(" ");
    return commandWrite(command, { ...shared, target, dependsOnLocalState: true });
  }

  const { version, isRelative } = versionAfter(command.earlier(), asString(manifest.version));
  const named =
    flagValue(options, "registry") ??
    command.variable("npm_config_registry") ??
    command.variable("NPM_CONFIG_REGISTRY");
  const registry = URL.parse(named ?? asString(asObject(manifest.publishConfig).registry));
  const isOwnChoice = registry && registry.host !== "registry.npmjs.org" && flagValue(options, "registry");
  return commandWrite(command, {
    ...shared,
    signs: { ...signs, release: version && `${name}@${version}` },
    // A retry of `npm version patch && npm publish` would count up again, so the number cannot name that release.
    target: `${name}@${isRelative ? "next" : version}${isOwnChoice ? ` on ${registry.host}` : ""}`,
    ...(isRelative && { dependsOnLocalState: true }),
    ...(version && {
      lookup: { kind: "npm", cwd, name, version, ...(registry && { registry: registry.origin + registry.pathname }) },
    }),
  });
}

/** The version that is published once the call's earlier commands have run, if it can be told. */
function versionAfter(earlier: readonly ShellCommand[], current: string): { version?: string; isRelative: boolean } {
  const changes = earlier.filter(({ program, args, source }) => {
    if (/>\s*package\.json/.test(source)) return true;
    return (
      !/^(cat|echo|grep|jq)$/.test(program) &&
      args.some(({ text }) => text !== "--version" && MAY_CHANGE_VERSION.test(text))
    );
  });
  const [change, another] = changes;
  if (!change) return { version: current, isRelative: false };
  const [verb, step = ""] = change.args.map(({ text }) => text).filter((text) => !text.startsWith("-"));
  if (another || verb !== "version") return { isRelative: true };
  if (/^v?\d+\.\d+\.\d+/.test(step)) return { version: step.replace(/^v/, ""), isRelative: false };
  const place = ["major", "minor", "patch"].indexOf(step);
  if (place < 0 || !/^\d+\.\d+\.\d+$/.test(current)) return { isRelative: true };
  const numbers = current.split(".").map((number, at) => (at < place ? number : at === place ? Number(number) + 1 : 0));
  return { version: numbers.join("."), isRelative: true };
}
