import { statSync } from "node:fs";
import { userInfo } from "node:os";
import type { Words } from "../../../journal/causes.ts";
import { attempt } from "../../../openclaw/attempt.ts";
import { commandLine } from "../../../system/command-line.ts";
import { isWithin } from "../../../system/is-within.ts";
import { isReadOnly } from "../../config/chart.ts";
import type { Finding, Probe } from "../../finding.ts";
import { findGateway } from "../../gateway/find.ts";
import type { Patient } from "../../patient.ts";
import { realPath } from "../layout.ts";
import { isRoot, type Owner, ownerOf } from "../owner.ts";
import { listOf } from "../wording.ts";
import { mayBeMeant, type Obstacle, obstacleAt } from "./access.ts";
import { bitsFor } from "./allow.ts";
import { ENTER, ownershipTest, placesOf, READ, WRITE } from "./places.ts";

type Group = [Obstacle, ...Obstacle[]];
type Told = Pick<Finding, "detail" | "advice"> & Partial<Finding>;

export const probePermissions: Probe = async (patient) => {
  const owner = ownerOf(patient.install);
  const obstacles = placesOf(patient).flatMap((place) => obstacleAt(place, owner) ?? []);
  if (obstacles.length === 0) return readOnlyConfig(patient, owner);
  const isOwn = ownershipTest(patient);
  const isOthers = obstacles.some(({ kind }) => kind === "foreign") && (await isAnotherUsers(patient, owner));
  const isShared = (obstacle: Obstacle): boolean => mayBeMeant(obstacle, owner);
  const isOutside = ({ kind, path }: Obstacle): boolean => (kind === "mode" || kind === "foreign") && !isOwn(path);
  const groups = Map.groupBy(obstacles, (obstacle) => [obstacle.kind, isOutside(obstacle), isShared(obstacle)].join());

  return [...groups.values()].map((members): Finding => {
    const group = members as Group;
    const [first] = group;
    const told = {
      mode: () =>
        isShared(first) ? readOnly(group) : isOwn(first.path) ? closedByMode(group) : closedOutside(patient, group),
      foreign: () => (isOthers ? anotherUsers(group) : foreign(patient, group, owner, isOwn(first.path))),
      read_only_mount: () => readOnlyMount(group),
      locked: () => locked(group),
    }[first.kind]();
    const isWarning = isShared(first) || told.isWarning;
    const blocksStart = !isWarning && group.some((obstacle) => obstacle.blocksStart);
    return {
      case: "permission-denied",
      category: "permission",
      subject: first.path,
      fixes: [],
      ...told,
      isWarning,
      blocksStart,
    };
  });
};

/** Then these files are as they should be, and it is we who run as the wrong user. */
async function isAnotherUsers(patient: Patient, owner: Owner): Promise<boolean> {
  const uidOf = (path: string): number | undefined => attempt(() => statSync(path).uid);
  const gateway = await findGateway(patient);
  const runsAs = "process" in gateway && gateway.process ? uidOf(`/proc/${gateway.process.pid}`) : undefined;
  if (runsAs !== undefined) return runsAs !== owner.uid;
  const { stateDir, userHome } = patient.install;
  const isInOwnHome = isWithin(userHome, stateDir) && uidOf(userHome) === owner.uid;
  return !isRoot() && !isInOwnHome && ![owner.uid, 0].includes(uidOf(stateDir) ?? 0);
}

function closedByMode(group: Group): Told {
  const { en, zh } = named(group, modeOf);
  const files = listOf(topmost(group).map(({ path }) => path));
  return {
    detail: {
      en: `Their mode shuts their own owner out: ${en}`,
      zh: `以下文件或目录的权限连所有者自己也无法使用：${zh}`,
    },
    fixes: [
      {
        summary: {
          en: `Give the owner, and nobody else, the use of ${files.en}`,
          zh: `仅为所有者恢复对 ${files.zh} 的权限`,
        },
        actions: topmost(group).map(({ path }) => ({ do: "file.allow", file: path })),
      },
    ],
  };
}

function readOnly(group: Group): Told {
  const { en, zh } = named(group, modeOf);
  const command = commandLine(["chmod", "u+w", ...group.map(({ path }) => realPath(path))]);
  return {
    detail: { en: `The agent cannot write in: ${en}`, zh: `智能体无法写入：${zh}` },
    advice: { en: `If that is not on purpose, run: ${command}`, zh: `如果这不是有意设置的，请运行：${command}` },
  };
}

function closedOutside(patient: Patient, group: Group): Told {
  const letters = (bits: number): string =>
    [READ, WRITE, ENTER].map((bit, at) => (bits & bit ? "rwx"[at] : "")).join("");
  const command = group
    .map((one) => commandLine(["chmod", `u+${letters(bitsFor(patient, one))}`, realPath(one.path)]))
    .join(" && ");
  return {
    detail: closedByMode(group).detail,
    advice: {
      en: `This is outside the install, or behind a link, so it is yours to change: ${command}`,
      zh: `该位置在安装目录之外或位于链接之后，请自行运行：${command}`,
    },
  };
}

function foreign({ install }: Patient, group: Group, owner: Owner, isOwn: boolean): Told {
  const { en, zh } = named(group, (obstacle) => `uid ${obstacle.stats.uid}, ${modeOf(obstacle)}`);
  const user = (owner.uid === process.getuid?.() && attempt(() => userInfo().username)) || String(owner.uid);
  // Outside the state folder, what is in a folder may rightly be someone else's.
  const isInState = ({ path }: Obstacle): boolean => isWithin(realPath(install.stateDir), realPath(path));
  const chown = (flags: string, some: Obstacle[]): string[] =>
    some.length > 0 ? [commandLine(["sudo", "chown", flags, user, ...some.map(({ path }) => realPath(path))])] : [];
  const command = [
    ...chown("-hR", topmost(group.filter(isInState))),
    ...chown(
      "-h",
      group.filter((one) => !isInState(one)),
    ),
  ].join(" && ");
  return {
    case: "permission-foreign-owner",
    detail: {
      en: `Another user owns these, and user ${user} cannot use them: ${en}`,
      zh: `以下文件或目录属于其他用户，用户 ${user} 无法使用：${zh}`,
    },
    advice: isOwn
      ? { en: `This needs root. Run: ${command}`, zh: `此操作需要 root 权限。请运行：${command}` }
      : {
          en: `This is outside the install. Ask its owner to let user ${user} in, or have OpenClaw use another folder.`,
          zh: `该位置在安装目录之外。请让其所有者向用户 ${user} 开放权限，或让 OpenClaw 改用其他目录。`,
        },
  };
}

function anotherUsers([{ path, stats }]: Group): Told {
  return {
    case: "permission-foreign-owner",
    detail: {
      en: `${path} belongs to uid ${stats.uid}, and this install is run by another user.`,
      zh: `${path} 属于 uid ${stats.uid}，此安装由其他用户运行。`,
    },
    advice: { en: "Run clawmend as the user who runs the gateway.", zh: "请以运行网关的用户身份运行 clawmend。" },
    isWarning: isRoot(),
  };
}

function readOnlyMount(group: Group): Told {
  const { en, zh } = listOf(topmost(group).map(({ path }) => path));
  return {
    detail: {
      en: `OpenClaw writes here, but the filesystem is mounted read-only: ${en}`,
      zh: `OpenClaw 需要写入以下位置，但文件系统是以只读方式挂载的：${zh}`,
    },
    advice: {
      en: "Mount it read-write; in a container, take `:ro` off the volume. If it turned read-only by itself, the disk has errors: read `sudo dmesg`, and check the disk first.",
      zh: "请以读写方式重新挂载；在容器中请去掉卷的 `:ro`。如果它是自行变为只读的，说明磁盘出错：请先查看 `sudo dmesg` 并检查磁盘。",
    },
  };
}

function locked(group: Group): Told {
  const { en, zh } = named(group, modeOf);
  const unlock = { win32: ["icacls"], darwin: ["chflags", "nouchg"] }[process.platform as string] ?? [
    "sudo",
    "chattr",
    "-i",
  ];
  const command = group.map(({ path }) => commandLine([...unlock, realPath(path)])).join("; ");
  return {
    detail: {
      en: `Their mode is right, but a flag, an ACL or a security policy refuses: ${en}`,
      zh: `以下位置的权限位正常，但被文件标志、ACL 或安全策略拒绝访问：${zh}`,
    },
    advice: {
      en: `If that is not on purpose, start with: ${command}`,
      zh: `如果这不是有意设置的，请先运行：${command}`,
    },
  };
}

/** The gateway starts, and some owners lock it to keep the agent from editing it. */
function readOnlyConfig(patient: Patient, owner: Owner): Finding[] {
  const path = patient.install.configFile;
  if (isReadOnly(patient) || obstacleAt({ path, needs: WRITE }, owner)?.kind !== "mode") return [];
  const command = commandLine(["chmod", "u+w", path]);
  const detail = { en: `${path} is read-only.`, zh: `${path} 是只读的。` };
  const advice = {
    en: `If that is on purpose, set OPENCLAW_CONFIG_READONLY=1. If not, run: ${command}`,
    zh: `如果是有意为之，请设置 OPENCLAW_CONFIG_READONLY=1；否则请运行：${command}`,
  };
  return [
    { case: "permission-denied", category: "permission", subject: path, detail, advice, isWarning: true, fixes: [] },
  ];
}

function topmost(group: Obstacle[]): Obstacle[] {
  return group.filter((one) => !group.some((other) => other !== one && isWithin(other.path, one.path)));
}

function named(group: Group, describe: (obstacle: Obstacle) => string): Words {
  return listOf(group.map((obstacle) => `${obstacle.path} (${describe(obstacle)})`));
}

function modeOf({ stats }: Obstacle): string {
  return (stats.mode & 0o777).toString(8).padStart(4, "0");
}
