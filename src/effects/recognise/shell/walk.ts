import { forEachChild, parse, type SyntaxNode } from "unbash";
import type { Argument } from "../simple-command.ts";
import type { Expansion } from "./expand.ts";
import { type FileChange, pathIn } from "./files.ts";
import {
  followBranch,
  followChain,
  followConditional,
  followIf,
  followList,
  followLoop,
  followPipeline,
  inSubshell,
} from "./flow.ts";
import { inNewFrame } from "./gates.ts";
import { type Input, type Place, type ShellCommand, STATUS_HIDDEN } from "./place.ts";
import { applyRedirects, type Output } from "./redirects.ts";
import { DEEPEST, runCommand, type Start } from "./run.ts";

/** Characters of code that loops and functions may have us read again, which keeps the time linear. */
const REREAD_ALLOWANCE = 200_000;

/** Visits each node of shell code, and keeps the commands that it has met and what they did to files. */
export class Walk {
  readonly commands: ShellCommand[] = [];
  readonly functions = new Map<string, { body: SyntaxNode } & Pick<Place, "source" | "embedding">>();
  changes: FileChange | undefined;
  /** An `exit` came before, so the call may succeed without running the rest. */
  mayHaveExited = false;
  #allowance = REREAD_ALLOWANCE;

  /** Lets a walk that knows more take a program over. */
  follow?(start: Start): { printed?: Input } | undefined;

  wrote({ file, whole }: Output, printed: Input | undefined, place: Place): void {
    const content = whole && printed && !place.repeats ? { text: printed.text, known: printed.known } : undefined;
    this.changes = { path: pathIn(place.scope.folder, file.text), content, previous: this.changes };
  }

  code(source: string, place: Place): Input | undefined {
    const script = parse(source);
    const isSound = !script.errors?.length && !source.endsWith("\\");
    const embedding = isSound ? place.embedding : undefined;
    return this.node(script, inNewFrame({ ...place, source, embedding }, script.commands[0]));
  }

  mayReread({ pos, end }: SyntaxNode, times = 1): boolean {
    const cost = (end - pos) * times;
    if (cost > this.#allowance) return false;
    this.#allowance -= cost;
    return true;
  }

  /** Returns what the node prints, if it is captured and simple enough to tell. */
  node(node: SyntaxNode, place: Place): Input | undefined {
    switch (node.type) {
      case "Command":
        return runCommand(this, node, place);
      case "Script":
      case "CompoundList":
        return followList(this, node.commands, place);
      case "Statement":
        return this.node(
          node.command,
          node.background ? { ...inSubshell(place), ...STATUS_HIDDEN, inBackground: true } : place,
        );
      case "Pipeline":
        return followPipeline(this, node, place);
      case "AndOr":
        return void followChain(this, node, place);
      case "Subshell":
        return this.node(node.body, inNewFrame(inSubshell(place), node.body.commands[0]));
      case "BraceGroup":
        return this.node(node.body, place);
      case "Redirected": {
        const redirected = applyRedirects(node.redirects, place, this.expansion(place));
        for (const output of redirected.outputs) this.wrote(output, undefined, place);
        if (redirected.outputs.length > 0) this.changes = {};
        return this.node(node.command, redirected.place);
      }
      case "Function":
        return void this.functions.set(node.name.value, {
          body: node.body,
          source: place.source,
          embedding: place.embedding,
        });
      case "If":
        return void followIf(this, node, place);
      case "CaseItem":
        return void followConditional(this, node.body, place);
      case "Coproc":
        return void forEachChild(node, (child) => this.node(child, { ...inSubshell(place), ...STATUS_HIDDEN }));
      case "For":
        return void followLoop(this, node, place);
      case "CommandExpansion":
      case "ProcessSubstitution": {
        if (place.depth >= DEEPEST || !node.script) return undefined;
        // Backticks have quoting rules of their own.
        const embedding = node.text.startsWith("`") ? undefined : place.embedding;
        const source = node.script.source ?? place.source;
        const hidden = { ...STATUS_HIDDEN, stdoutShows: false, captured: true, depth: place.depth + 1 };
        return this.node(node.script, { ...inSubshell(place), ...hidden, source, embedding });
      }
      default: {
        const loops = node.type === "While" || node.type === "ArithmeticFor" || node.type === "Select";
        const inner = { ...place, ...STATUS_HIDDEN, repeats: place.repeats || loops };
        forEachChild(node, (child) =>
          child.type === "CompoundList" ? followBranch(this, child, inner) : this.node(child, inner),
        );
        return undefined;
      }
    }
  }

  expansion(place: Place): Expansion {
    return {
      scope: place.scope,
      substitute: (part): Argument | undefined => {
        const printed = this.node(part, place);
        if (!printed || part.type !== "CommandExpansion") return undefined;
        return printed.known
          ? { text: withoutFinalNewlines(printed.text), known: true }
          : { text: `$(${printed.text})`, known: false };
      },
    };
  }
}

function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}
