import { faultsAmong } from "../healer/finding.ts";
import { ALL_PROBES, findingsOf, LOCAL_PROBES, survey } from "../healer/probes.ts";
import { findingLines, findingView, soundVerdict } from "./healer-lines.ts";
import { type JsonOption, print } from "./print.ts";
import { findWard, styleOf } from "./ward.ts";

const WORDS = {
  repairable: { en: "`clawmend heal` repairs what it can.", zh: "可运行 `clawmend heal` 尝试修复。" },
  broken: { en: "Something is broken.", zh: "发现故障。" },
};

export async function checkCommand(options: JsonOption & { profile?: string; network: boolean }): Promise<void> {
  const ward = findWard(options.profile);
  const probes = options.network ? ALL_PROBES : LOCAL_PROBES;
  const findings = findingsOf(await survey({ ...ward, isHurried: !options.network }, probes));
  const faults = faultsAmong(findings);
  const style = styleOf(ward);
  const isRepairable = faults.some(({ fixes }) => fixes.length > 0);
  const verdict = faults.length === 0 ? soundVerdict(findings) : WORDS[isRepairable ? "repairable" : "broken"];
  const report = {
    ok: faults.length === 0,
    configFile: ward.install.configFile,
    probes,
    findings: findings.map((one) => findingView(one, style)),
  };
  print(options, report, () => [
    ...findings.flatMap((finding) => findingLines(finding, style)),
    verdict[style.language],
  ]);
  if (faults.length > 0) process.exitCode = 1;
}
