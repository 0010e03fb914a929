export { probeDatabases } from "./databases/probe.ts";
export { probeDisk } from "./disk/probe.ts";
export { probePermissions } from "./permissions/probe.ts";
