import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { isWithin } from "../../system/is-within.ts";
import { findRepository } from "../recognise/programs/git-repository.ts";
import { wordSet } from "../recognise/word-list.ts";
import { type Disk, physical, type Unknown } from "./targets/disk.ts";
import { ignoredIn, nameIn, readIndex } from "./targets/git-index.ts";
import { globMatcher } from "./targets/glob.ts";

/** `spare` is neither kept nor asked about. `doubtful` is kept if that is cheap, and never asked about. */
export type Worth = "spare" | "doubtful" | "precious";

const REBUILT = wordSet(`node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .next
  .nuxt .svelte-kit .turbo .parcel-cache .vite .dart_tool .nyc_output _cacache DerivedData CMakeFiles`);
const LITTER =
  /\.(tmp|temp|py[co]|sw[op]|crdownload|part|tsbuildinfo|egg-info)$|^(\.DS_Store|Thumbs\.db|\.eslintcache)$/;
const OUTPUT_FOLDERS = wordSet("build _build dist out target obj coverage htmlcov .gradle");
const SCRATCH_FOLDER = /^\.?(te?mp|cache)$/i;
const VENV_PARTS = wordSet(
  "bin lib lib64 include share etc man Scripts Lib Include pyvenv.cfg .gitignore .lock CACHEDIR.TAG",
);
const MANIFEST =
  /^(package\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml|build\.gradle(\.kts)?|CMakeLists\.txt|Makefile|meson\.build|mix\.exs|pubspec\.yaml|.+\.csproj)$/;
/** What people write or collect, and no build makes. */
const AUTHORED =
  /(?<!\.d)\.(c|cc|cpp|h|cs|go|rs|java|kt|swift|py|rb|php|sh|[jt]sx|ts|vue|ipynb|sql|tex|md|docx?|xlsx?|pptx?|wps|od[tsp]|psd)$/i;
const PERSONAL = /\.([cm]?js|html?|txt|csv|pdf|jpe?g|png|heic|mp[34]|mov|db|sqlite3?)$|^\.git$/i;
const RESULT = /\.(csv|pdf|docx?|xlsx?|pptx?|db|sqlite3?)$/i;
const BUILT = /\.([cm]?js|map|css|html|wasm|o|obj|a|so|class|jar|whl|d\.ts)$/;
const MOST_SAMPLED = 5000;

export interface Surroundings {
  /** Folders that are someone's, wherever they lie: the workspace, the user's home and ours. */
  anchors: readonly string[];
  workspace?: string;
  userHome?: string;
  /** When the agent's run began. */
  since: number;
  /** `confirmations.delete.ignore`. */
  ignore: readonly string[];
  /** Only what the owner has listed is spare. */
  isStrict: boolean;
}

export interface Appraiser {
  /** Of what a command names. */
  ofTarget(path: string, isFolder: boolean): Worth;
  /** Of what lies in a folder that is deleted. */
  ofInner(path: string, isFolder: boolean): Worth;
  /** Whether the name alone shows that nothing of worth is meant. */
  isSpare(unknown: Unknown): boolean;
}

export function isSpareName(name: string): boolean {
  return REBUILT.has(name) || LITTER.test(name);
}

export function createAppraiser(disk: Disk, surroundings: Surroundings): Appraiser {
  const { anchors, userHome, since, isStrict } = surroundings;
  const tempRoots = new Set([tmpdir(), "/tmp", "/var/tmp"].map((root) => physical(root, true)));
  const caches = userHome ? [".cache", "Library/Caches"].map((name) => physical(join(userHome, name))) : [];
  const isIgnored = ignoring(surroundings);
  const folders = new Map<string, Worth>();

  function ofFolder(path: string): Worth {
    let worth = folders.get(path);
    if (worth) return worth;
    if (dirname(path) === path || tempRoots.has(path) || anchors.some((anchor) => isWithin(path, anchor)))
      worth = "precious";
    else worth = lesser(ofFolder(dirname(path)), () => ownWorth(path));
    folders.set(path, worth);
    return worth;
  }

  function ownWorth(path: string): Worth {
    const [name, parent] = [basename(path), dirname(path)];
    if (isSpareName(name) || caches.includes(path)) return "spare";
    if (existsSync(join(path, "pyvenv.cfg")) && disk.names(path).every((part) => VENV_PARTS.has(part))) return "spare";
    if (OUTPUT_FOLDERS.has(name)) return ofOutput(disk, path);
    if (!tempRoots.has(parent) && !SCRATCH_FOLDER.test(basename(parent))) return "precious";
    // What has been moved into a new folder keeps its age.
    const isAgentsOwn = tempRoots.has(parent) && isNew(path) && disk.names(path).every((one) => isNew(join(path, one)));
    return isAgentsOwn || hasOnly(disk, path, (file) => !isSomeones(file)) ? "doubtful" : "precious";
  }

  function isNew(path: string): boolean {
    return (disk.stat(path)?.birthtimeMs ?? 0) >= since;
  }

  function ofInner(path: string, isFolder: boolean): Worth {
    if (isIgnored(path)) return "spare";
    if (isStrict) return "precious";
    if (isFolder) return ofFolder(path);
    const parent = dirname(path);
    const isScratch = SCRATCH_FOLDER.test(basename(parent)) && !anchors.includes(parent) && !isSomeones(basename(path));
    return lesser(ofFolder(parent), () => (isScratch ? "doubtful" : "precious"));
  }

  return {
    ofInner,
    ofTarget(path, isFolder) {
      if (isStrict || isFolder || isIgnored(path)) return ofInner(path, isFolder);
      if (LITTER.test(basename(path))) return "spare";
      const isLoose = tempRoots.has(dirname(path)) && !anchors.includes(dirname(path));
      if (!isLoose) return ofInner(path, isFolder);
      return isSomeones(basename(path)) ? "doubtful" : "spare";
    },
    isSpare({ host, path, script }) {
      if (script && isIgnored(script)) return true;
      if (path.split("/").includes("..")) return false;
      if (isIgnored(host ? `${host}:${path}` : path)) return true;
      const isTemporary = (host ? /^(\/var)?\/tmp\/[^/$]/ : /^\/tmp\/[^/$][^/]*$|^\/tmp\/tmp\.[^/]+\//).test(path);
      return (
        !isStrict &&
        (isTemporary || isSpareName(basename(path)) || /(^|\/)(node_modules|__pycache__|\.cache)(\/|$)/.test(path))
      );
    },
  };
}

/** The name is not enough: people keep sources in a folder called `build`. */
function ofOutput(disk: Disk, path: string): Worth {
  const repository = findRepository(dirname(path));
  const name = repository && `${nameIn(repository, path)}/`;
  const tracked = repository ? [...readIndex(repository).keys()] : [];
  if (name && tracked.some((one) => one.startsWith(name))) return "precious";
  const beside = disk.names(dirname(path));
  if (!beside.some((one) => MANIFEST.test(one)))
    return hasOnly(disk, path, (file) => BUILT.test(file)) ? "doubtful" : "precious";
  const isMarked = ["CACHEDIR.TAG", "CMakeCache.txt"].some((mark) => existsSync(join(path, mark)));
  if (isMarked) return "spare";
  // Programs also leave their results in such a folder, and no build brings those back.
  const rebuilt = hasOnly(disk, path, (file) => !RESULT.test(file)) ? "spare" : "doubtful";
  if (repository && name && ignoredIn(repository)(name)) return rebuilt;
  if (!hasOnly(disk, path, (file) => !AUTHORED.test(file))) return "precious";
  return beside.some((one) => /^(src|lib|app)$/.test(one)) ? rebuilt : "doubtful";
}

/** Judged by the files nearest the top. */
function hasOnly(disk: Disk, top: string, passes: (name: string) => boolean): boolean {
  const queue = [top];
  let sampled = 0;
  for (const folder of queue) {
    for (const entry of disk.list(folder)) {
      if (++sampled > MOST_SAMPLED) return true;
      if (entry.isDirectory() && entry.name !== ".git") queue.push(join(folder, entry.name));
      else if (!passes(entry.name)) return false;
    }
  }
  return true;
}

/** Whether the owner has listed a path, or a folder above it. */
function ignoring({ ignore, workspace, userHome }: Surroundings): (path: string) => boolean {
  const ignored = ignore.map((pattern) => globMatcher(withSlashes(placed(pattern.replace(/(?<=.)[\\/]+\**$/, "")))));

  function placed(pattern: string): string {
    const path = pattern.replace(/^~(?=[\\/]|$)/, () => userHome ?? "~");
    if (isAbsolute(path)) return physical(path, true);
    if (path.includes(":")) return path;
    return /[\\/]/.test(path) && workspace ? physical(join(workspace, path), true) : `*/${path}`;
  }

  function isIgnored(path: string): boolean {
    if (ignored.length === 0) return false;
    return (
      ignored.some((matcher) => matcher.test(withSlashes(path))) || (dirname(path) !== path && isIgnored(dirname(path)))
    );
  }

  return isIgnored;
}

function isSomeones(name: string): boolean {
  return AUTHORED.test(name) || PERSONAL.test(name) || MANIFEST.test(name);
}

function lesser(outer: Worth, own: () => Worth): Worth {
  if (outer === "spare") return outer;
  const inner = own();
  return inner === "precious" ? outer : inner;
}

function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}
