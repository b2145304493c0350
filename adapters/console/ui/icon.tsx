const PATHS = {
  inbox: "M2 9l1.8-6h8.4L14 9v4H2zM2 9h3.5l1 2h3l1-2H14",
  layers: "M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3",
  flag: "M3.5 14V2.5h9l-2 3 2 3h-9",
  book: "M8 4C6.5 2.8 4 2.8 2 3v9.5c2-.2 4.5-.2 6 1 1.5-1.2 4-1.2 6-1V3c-2-.2-4.5-.2-6 1v9.5",
  chart: "M3 13V8M8 13V3M13 13V6",
  sliders: "M2 5h7m3 0h2M2 11h2m3 0h7M9 3.5h3v3H9zM4 9.5h3v3H4z",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5L14 14",
  keyboard: "M1.5 4h13v8h-13zM4.5 6.5h.01M8 6.5h.01M11.5 6.5h.01M5.5 9.5h5",
  contrast: "M8 2a6 6 0 100 12A6 6 0 008 2zv12M8 5h3M8 8h4M8 11h3",
  leave: "M6 2.5H3v11h3M7 8h7M11 5l3 3-3 3",
  check: "M3 8.5l3.2 3L13 4.5",
  reopen: "M3 6h6.5a3.5 3.5 0 010 7H6M5.5 3.5L3 6l2.5 2.5",
  refresh: "M13.5 8a5.5 5.5 0 11-1.7-4M13 2v3h-3",
  close: "M4 4l8 8M12 4l-8 8",
  copy: "M6 6h7.5v7.5H6zM3.5 10h-1V2.5H10v1",
  mute: "M4 11V7a4 4 0 018 0v4l1 1H3zM7 14h2M2 2l12 12",
  external: "M7 3.5H3V13h9.5V9M9.5 2.5h4v4M13.5 2.5L8 8",
  up: "M8 13V3M4 7l4-4 4 4",
  filter: "M2 4h12M4.5 8h7M6.5 12h3",
  person: "M8 2.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM3 13.5a5 4 0 0110 0",
  reply: "M2.5 3h11v8H7l-3 2.5V11H2.5z",
  bulb: "M6 11.5C6 9.5 4 9 4 6a4 4 0 018 0c0 3-2 3.5-2 5.5zM6.5 14h3",
  warning: "M8 2.5l6 11H2zM8 7v2.5M8 11.5h.01",
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
