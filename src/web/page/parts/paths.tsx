import { reveal } from "../format.ts";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";

export function Paths({ paths, more = 0 }: { paths: string[]; more?: number }) {
  return (
    <ul class="lines">
      {paths.map((path) => (
        <li key={path} class="path">
          {reveal(path)}
        </li>
      ))}
      {more > 0 && <li class="path muted">{say(W.moreFiles(more))}</li>}
    </ul>
  );
}
