export const MB = 1024 * 1024;

export function sizeText(bytes: number): string {
  const [unit, name] =
    bytes >= 1024 * MB ? [1024 * MB, "GB"] : bytes >= MB ? [MB, "MB"] : bytes >= 1024 ? [1024, "KB"] : [1, "B"];
  return `${Number((bytes / unit).toFixed(1))} ${name}`;
}
