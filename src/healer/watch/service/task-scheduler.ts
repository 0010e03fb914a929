import { hostname, userInfo } from "node:os";
import { join } from "node:path";
import type { Definition } from "./definition.ts";
import { isLoginHome, type Manager, xmlText } from "./manager.ts";

const account = (): string => `${process.env.USERDOMAIN ?? hostname()}\\${userInfo().username}`;
const variablesFile = (file: string): string => file.replace(/\.xml$/, ".json");

export const TASK_SCHEDULER: Manager = {
  name: "Task Scheduler",
  isUsable: async (place) => isLoginHome(place),
  file: (name, { home }) => join(home, "watch", `${name}.xml`),
  variablesFile,
  render(definition, file) {
    const user = xmlText(account());
    const script = Buffer.from(launcher(definition, variablesFile(file)), "utf16le").toString("base64");
    const xml = `\uFEFF<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>clawmend: watches and repairs the OpenClaw gateway</Description></RegistrationInfo>
  <Triggers><LogonTrigger><UserId>${user}</UserId></LogonTrigger></Triggers>
  <Principals>
    <Principal id="Author">
      <UserId>${user}</UserId><LogonType>InteractiveToken</LogonType><RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>%SystemRoot%\\System32\\WindowsPowerShell\\v1.0\\powershell.exe</Command>
      <Arguments>-NoProfile -NonInteractive -WindowStyle Hidden -EncodedCommand ${script}</Arguments>
    </Exec>
  </Actions>
</Task>
`;
    return Buffer.from(xml, "utf16le");
  },
  install: (name, file) => [
    // Windows ignores a file's mode. A FAT drive has no access lists either.
    { argv: ["icacls", variablesFile(file), "/grant:r", `${account()}:F`, "/inheritance:r"], mayFail: true },
    { argv: ["schtasks", "/End", "/TN", name], mayFail: true },
    { argv: ["schtasks", "/Create", "/F", "/TN", name, "/XML", file] },
    { argv: ["schtasks", "/Run", "/TN", name] },
  ],
  remove: (name) => [
    { argv: ["schtasks", "/End", "/TN", name], mayFail: true },
    { argv: ["schtasks", "/Delete", "/F", "/TN", name] },
  ],
};

/** A task has no variables of its own, cannot escape a `%`, shows a console, and is not restarted after a crash. */
function launcher({ command }: Definition, variables: string): string {
  const isInstalled = command
    .slice(0, 2)
    .map((path) => `(Test-Path -LiteralPath ${literal(path)})`)
    .join(" -and ");
  // Without its variables it would watch another install.
  return `$variables = Get-Content -LiteralPath ${literal(variables)} -Raw -Encoding UTF8 -ErrorAction Stop | ConvertFrom-Json
foreach ($one in $variables.PSObject.Properties) { [Environment]::SetEnvironmentVariable($one.Name, $one.Value) }
while (${isInstalled}) { & ${command.map(literal).join(" ")}; if ($LASTEXITCODE -eq 0) { break }; Start-Sleep 10 }`;
}

/** PowerShell takes curly quotes for quotes too. */
function literal(text: string): string {
  return `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}
