import type { Case } from "../case.ts";

export const PERMISSION_CASES: Case[] = [
  {
    id: "permission-denied",
    category: "permission",
    title: { en: "OpenClaw may not use one of its own files", zh: "OpenClaw 无权访问自己的文件" },
    advice: {
      en: "`clawmend heal` gives you back access to your own files, and opens them to nobody else. Do not use mode 777: these files hold keys and transcripts.",
      zh: "`clawmend heal` 会恢复你对自己文件的访问权限，且不向其他人开放。请不要使用 777：这些文件里有密钥和对话记录。",
    },
    symptoms: {
      en: [
        "it is not allowed to write to its own folder",
        "the config file cannot be read since I ran chmod",
        "it cannot create the workspace directory, no permission",
        "the state folder is not writable",
      ],
      zh: ["没有权限写入工作目录", "读取配置文件时权限不足", "改了文件权限以后就不行了", "无法创建文件夹，权限被拒绝"],
      de: [
        "Keine Berechtigung für das Verzeichnis",
        "Zugriff auf die Datei verweigert",
        "Es fehlen die Schreibrechte im Arbeitsordner",
      ],
    },
    keywords: "permission, 权限, mkdir, 写不进, 没有权限",
    errors: ["EACCES", "permission denied", "attempt to write a readonly database", "SQLITE_READONLY"],
  },
  {
    id: "permission-foreign-owner",
    category: "permission",
    title: { en: "OpenClaw's files belong to another user", zh: "OpenClaw 的文件属于其他用户" },
    advice: {
      en: "This follows a run with sudo, or a mounted volume. Give the state folder back to the gateway's user with `sudo chown -R`; in the official Docker image that is 1000:1000.",
      zh: "通常是用 sudo 运行过，或挂载了数据卷所致。请用 `sudo chown -R` 把状态目录交还给运行网关的用户；官方 Docker 镜像中是 1000:1000。",
    },
    symptoms: {
      en: [
        "I ran it once with sudo and now the files belong to root",
        "the mounted volume is owned by another uid than the container user",
        "it only works as root",
      ],
      zh: [
        "用 sudo 跑过一次，文件属主变成了 root",
        "挂载目录的所有者和容器用户不一致",
        "只有 root 能运行，普通用户不行",
      ],
      de: ["Die Dateien gehören root, seit ich sudo benutzt habe", "Das Volume hat den falschen Besitzer"],
    },
    keywords: "root, sudo, owner, owned, uid, chown, volume, 属主, 挂载, 映射, gehören, Besitzer",
    errors: ["operation not permitted, chmod", "operation not permitted, fchmod", "suspicious ownership"],
  },
  {
    id: "permission-read-only",
    category: "permission",
    title: { en: "The state folder is on a read-only mount", zh: "状态目录位于只读挂载上" },
    advice: {
      en: "OpenClaw must be able to write to its state folder. Mount it read-write, or move it with OPENCLAW_STATE_DIR. In a hardened systemd unit, list it in ReadWritePaths.",
      zh: "OpenClaw 必须能写入状态目录。请以读写方式挂载，或用 OPENCLAW_STATE_DIR 换个位置。加固过的 systemd 服务需要把它列入 ReadWritePaths。",
    },
    symptoms: {
      en: ["the volume is mounted read only", "selinux blocks writes to the data directory"],
      zh: ["文件系统是只读的", "目录被只读挂载，保存不了"],
      de: ["Das Dateisystem ist schreibgeschützt"],
    },
    keywords: "read-only, 只读, schreibgeschützt",
    errors: ["EROFS", "read-only file system"],
  },
  {
    id: "permission-too-open",
    category: "permission",
    title: { en: "A file is open to other users", zh: "文件对其他用户开放" },
    advice: {
      en: "`openclaw security audit` lists such files. Close each with `chmod go-rwx <path>`. OpenClaw does not load a plugin from a folder that anyone can write to.",
      zh: "`openclaw security audit` 会列出这些文件，请用 `chmod go-rwx <path>` 逐个收紧权限。OpenClaw 不会从所有人可写的目录加载插件。",
    },
    symptoms: {
      en: [
        "the plugin is blocked because its folder has mode 777",
        "the audit says that my credentials are readable by everyone",
      ],
      zh: ["目录权限是 777，插件被拦截", "提示文件权限过于宽松"],
      de: ["Die Dateirechte sind zu offen"],
    },
    errors: ["world-writable", "world-readable", "permissions are too open", "blocked plugin candidate"],
  },
  {
    id: "permission-windows",
    category: "permission",
    title: { en: "Windows denies access", zh: "Windows 拒绝访问" },
    advice: {
      en: "Close whatever holds the file, such as a virus scanner or OneDrive, and try again. If the scheduled task cannot be made, run `openclaw gateway install` once as administrator.",
      zh: "请关闭占用该文件的程序（如杀毒软件或 OneDrive）后重试。如果无法创建计划任务，请以管理员身份运行一次 `openclaw gateway install`。",
    },
    symptoms: {
      en: [
        "it only works in an administrator terminal",
        "the antivirus blocks renaming a file",
        "powershell's execution policy refuses the script",
      ],
      zh: ["提示拒绝访问，要用管理员身份运行", "杀毒软件拦截了文件写入", "系统禁止运行脚本"],
      de: ["Es geht nur mit Administratorrechten", "Der Virenscanner blockiert den Zugriff"],
    },
    keywords: "windows, administrator, antivirus, powershell, 管理员",
    errors: [
      "operation not permitted, rename",
      "Access is denied",
      "running scripts is disabled on this system",
      "拒绝访问",
      "Zugriff verweigert",
    ],
  },
  {
    id: "permission-macos-privacy",
    category: "permission",
    title: { en: "macOS withholds a privacy permission", zh: "macOS 未授予隐私权限" },
    advice: {
      en: "Grant it in System Settings, under Privacy & Security, to the program that runs the gateway, then run `openclaw gateway restart`. A service does not inherit what Terminal was granted.",
      zh: "请在“系统设置”的“隐私与安全性”中，向运行网关的程序授权，然后运行 `openclaw gateway restart`。后台服务不会继承终端已获得的授权。",
    },
    symptoms: {
      en: [
        "it cannot read my Documents folder or messages without full disk access",
        "macOS keeps prompting to allow node",
        "screen recording and accessibility are not granted",
      ],
      zh: ["没有完全磁盘访问权限", "屏幕录制和辅助功能没有授权"],
      de: ["Der Festplattenvollzugriff fehlt", "macOS erlaubt die Bildschirmaufnahme nicht"],
    },
    keywords: "macos, tcc, full disk access",
    errors: ["authorization denied (code: 23)", "Not authorized to send Apple events", "PERMISSION_REQUIRED"],
  },
  {
    id: "permission-global-install",
    category: "permission",
    title: { en: "The package folder needs root", zh: "软件包目录需要 root 权限" },
    advice: {
      en: "Update as the user who installed OpenClaw, or move npm's prefix into your home folder and install there. Do not run OpenClaw itself with sudo, or its files will belong to root.",
      zh: "请以当初安装 OpenClaw 的用户更新，或把 npm 的 prefix 改到自己的主目录后重新安装。不要用 sudo 运行 OpenClaw，否则它的文件会归 root 所有。",
    },
    symptoms: {
      en: ["the update has no rights to write to the global node_modules", "npm install -g fails unless I use sudo"],
      zh: ["全局安装时没有权限", "更新时写不了系统目录"],
      de: ["Für die globale Installation fehlen die Rechte"],
    },
    keywords: "npm, node_modules",
    errors: ["npm error code EACCES", "The operation was rejected by your operating system"],
  },
  {
    id: "permission-command-refused",
    category: "permission",
    title: { en: "A policy refuses the agent's command", zh: "策略拒绝了智能体的命令" },
    advice: {
      en: "`openclaw approvals pending` lists what waits for you, and `openclaw sandbox explain` the policy in force. Allow the one program with `openclaw approvals allowlist add <path>`.",
      zh: "`openclaw approvals pending` 会列出待批准的请求，`openclaw sandbox explain` 会显示当前策略。可用 `openclaw approvals allowlist add <path>` 只放行需要的程序。",
    },
    symptoms: {
      en: [
        "every shell command is denied or needs approval",
        "the agent says that it is not permitted to run commands",
        "the sandbox forbids files outside the workspace",
        "it has no access to the docker socket",
      ],
      zh: ["执行命令总是被拒绝，要求审批", "它说自己没有权限执行命令", "沙箱不让访问工作区以外的文件"],
      de: ["Der Agent darf keine Befehle ausführen", "Jeder Befehl braucht eine Genehmigung"],
    },
    keywords: "exec, approval, sandbox, 审批, 沙箱",
    errors: [
      "exec denied",
      "SYSTEM_RUN_DENIED",
      "allowlist miss",
      "elevated is not available",
      "Path escapes sandbox root",
      "not under an allowed directory",
      "You are not authorized to use this command",
    ],
  },
  {
    id: "permission-scope-missing",
    category: "permission",
    title: { en: "A device or app lacks a scope", zh: "设备或应用缺少权限范围" },
    advice: {
      en: "For an operator scope, approve the device's request with `openclaw devices list` and `openclaw devices approve <requestId>`. For a chat app, grant the scope in that platform's console.",
      zh: "缺少 operator 权限时，请用 `openclaw devices list` 和 `openclaw devices approve <requestId>` 批准设备的请求。聊天应用缺少权限时，请到该平台的开发者后台开通。",
    },
    symptoms: {
      en: ["the client is connected but lacks the operator scope", "the slack app was not granted a needed permission"],
      zh: ["飞书应用没有开通所需的权限", "设备缺少 operator 权限"],
      de: ["Der App fehlt eine Berechtigung"],
    },
    keywords: "scope, operator, 飞书",
    errors: ["missing scope", "scope upgrade pending approval", "AUTH_SCOPE_MISMATCH", "99991672"],
  },
];
