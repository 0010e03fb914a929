import { hash } from "node:crypto";

// A job is run again as a one-shot copy. Its id and name hold the original's, whose contracts it has to meet.

export const COPY_PREFIX = "clawmend-";
const COPY_ID = new RegExp(`^${COPY_PREFIX}[\\da-f]{16}-`);
const SUFFIX = " (again, by clawmend)";

interface Named {
  id: string;
  name?: string;
}

/** The id follows from `wish`, so a crash never gives two copies for one. */
export function copyOf(job: Required<Named>, wish: string): Required<Named> {
  const { id, name } = originalOf(job);
  return { id: `${COPY_PREFIX}${hash("sha256", wish).slice(0, 16)}-${id}`, name: name + SUFFIX };
}

export function originalOf({ id, name }: Named): Named {
  if (!COPY_ID.test(id)) return { id, name };
  return { id: id.replace(COPY_ID, ""), name: name?.endsWith(SUFFIX) ? name.slice(0, -SUFFIX.length) : name };
}
