export const STYLE = `
:root { color-scheme: light dark; --text: #1c2128; --faint: #59636e; --line: #d5dae0; --paper: #fff; --tint: #f5f7f9;
  --mark: #ffe58f; --good: #17703a; --bad: #b42318; --added: #dcf5e2; --removed: #ffe4e1; }
@media screen and (prefers-color-scheme: dark) {
  :root { --text: #e4e8ed; --faint: #9ba5b0; --line: #39414b; --paper: #14181d; --tint: #1d2329;
    --mark: #6b5200; --good: #6fd391; --bad: #ff9288; --added: #173a23; --removed: #48201d; }
}
* { box-sizing: border-box; print-color-adjust: exact; }
body { max-width: 68rem; margin: 0 auto; padding: 2rem 1rem; color: var(--text); background: var(--paper);
  font: 15px/1.55 system-ui, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0.2rem 0; font-size: 1.5rem; line-height: 1.3; }
h2 { margin: 2rem 0 0.6rem; font-size: 1.1rem; break-after: avoid; }
p, ul { margin: 0.4rem 0; }
ul { padding-left: 1.2rem; }
header p, footer, dt, .faint { color: var(--faint); }
footer { margin-top: 2.5rem; padding-top: 0.6rem; border-top: 1px solid var(--line); font-size: 0.85rem; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0.3rem 1.2rem; margin: 0; }
dd { margin: 0; white-space: pre-wrap; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th, td { padding: 0.5rem; border: 1px solid var(--line); text-align: left; vertical-align: top; }
thead th { background: var(--tint); }
tr { break-inside: avoid; }
.figure { display: block; font-size: 1.4rem; font-weight: 650; font-variant-numeric: tabular-nums; }
.code td, pre { font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; }
.code td { height: 1.5em; padding: 0 0.5rem; border-width: 0 1px; }
.code { border-bottom: 1px solid var(--line); }
pre { margin: 0; padding: 0.5rem; border: 1px solid var(--line); }
pre > * { display: block; text-decoration: none; }
mark { color: inherit; background: var(--mark); font-weight: 700; text-decoration: underline; }
ins, .added { background: var(--added); }
del, .removed { background: var(--removed); }
.good { color: var(--good); }
.bad { color: var(--bad); }
@media (max-width: 40rem) { body { font-size: 14px; } th, td { padding: 0.3rem; } .code td { font-size: 12px; } }
@media print { body { max-width: none; padding: 0; font-size: 12px; } }
`;
