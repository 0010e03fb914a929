import { locatePackage } from "../../openclaw/package.ts";
import type { Finding } from "../finding.ts";
import type { Patient } from "../patient.ts";
import { reinstallAdvice } from "./reinstall.ts";

/** After a downgrade. The gateway refuses such a database, though nothing is wrong with it. */
export function outdatedFinding(patient: Patient, file: string, writtenBy: string | null): Finding {
  const installed = patient.openclaw?.version;
  const wanted = writtenBy && writtenBy !== installed ? writtenBy : "latest";
  return {
    case: "install-outdated",
    category: "install",
    subject: file,
    detail: {
      en: `${file} was written by a newer OpenClaw, and version ${installed} cannot open it.`,
      zh: `${file} 由更新版本的 OpenClaw 写入，当前的 ${installed} 版无法打开。`,
    },
    advice: reinstallAdvice(patient, locatePackage(patient.home, patient.env), wanted),
    blocksStart: true,
    fixes: [],
  };
}
