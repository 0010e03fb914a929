const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";

const PATHS = {
  shield: "M12 2.5 4 5.5V12c0 4.4 3.3 7.8 8 9.5 4.7-1.7 8-5.1 8-9.5V5.5zM8.5 12l2.5 2.5 4.5-5",
  overview: "M4 4h6v9H4zM14 4h6v5h-6zM14 13h6v7h-6zM4 17h6v3H4z",
  inbox: "M3 13 6 5h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5",
  pulse: "M3 12h4l3-7 4 14 3-7h4",
  book: "M6 3h13v18H6a1 1 0 0 1-1-1V4a1 1 0 0 1 1-1zM9 8h6M9 12h6M9 16h3",
  wrench: "M15 3.5a5.5 5.5 0 0 0-5 7.5l-6 6a2.1 2.1 0 0 0 3 3l6-6a5.5 5.5 0 0 0 7.4-6L17 11l-3-1-1-3 3.5-3.3z",
  good: `${RING}M8.5 12.5l2.5 2.5 4.5-5.5`,
  plain: `${RING}M12 11v5M12 8v.01`,
  warning: "M12 4 2.5 20h19zM12 10v4.5M12 17.5v.01",
  bad: `${RING}M9 9l6 6M15 9l-6 6`,
  off: `${RING}M8.5 12h7`,
  waiting: `${RING}M12 7v5l3 2`,
  send: "M21 3 3 10l7 4 4 7zM10 14 21 3",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  text: "M6 3h8l5 5v13H6zM13 3v6h6M9.5 13h6M9.5 17h4",
  light:
    "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.4 1.4M17.6 17.6 19 19M5 19l1.4-1.4M17.6 6.4 19 5",
  dark: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 20.5c1-3.5 3.8-5 7.5-5s6.5 1.5 7.5 5",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  up: "M12 19V5M6 11l6-6 6 6",
  save: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
