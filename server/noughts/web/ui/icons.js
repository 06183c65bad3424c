// The icons, each one stroked path on a square of 24. A control asks for one with `data-icon`.

/** @type {Record<string, string>} */
const PATHS = {
  friend: "M9 11a4 4 0 1 0 0-8 4 4 0 0 0 0 8M2 21a7 7 0 0 1 14 0M19 8v6M16 11h6",
  quick: "M13 2 4 14h7l-1 8 9-12h-7z",
  bot: "M5 9h14v11H5zM12 9V5M11 4h2M9 14v1M15 14v1M2 13v3M22 13v3",
  pair: "M8 10a3 3 0 1 0 0-6 3 3 0 0 0 0 6M16.5 10a3 3 0 1 0 0-6 3 3 0 0 0 0 6M2 20a6 6 0 0 1 12 0M16 14a6 6 0 0 1 6 6",
  phone: "M7 3h10v18H7zM11 17.5h2",
  lock: "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4",
  mix: "M3 7h4l9 10h5M3 17h4l9-10h5M18 4l3 3-3 3M18 14l3 3-3 3",
  smile: "M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18M9 9.5v1M15 9.5v1M8.5 14.5a4.5 4.5 0 0 0 7 0",
  enter: "M3 12h12M11 8l4 4-4 4M15 4h5v16h-5",
  leave: "M9 12h12M17 8l4 4-4 4M9 4H4v16h5",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  yes: "M4 13l5 5L20 7",
  no: "M6 6l12 12M18 6 6 18",
  draw: "M5 9h14M5 15h14",
  flag: "M5 21V4h13l-3 4.5 3 4.5H5",
  hint: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  again: "M20 12a8 8 0 1 1-2.5-5.8L20 8.5M20 3v5.5h-5.5",
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  review: "M10.5 17a6.5 6.5 0 1 0 0-13 6.5 6.5 0 0 0 0 13M15.5 15.5 21 21",
  next: "M9 5l7 7-7 7",
  forward: "M4 12h15M13 6l6 6-6 6",
  swap: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
  clear: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  edit: "M4 20l1-5L16 4l4 4L9 19z",
  add: "M12 5v14M5 12h14",
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
  save: "M12 3v12M8 11l4 4 4-4M5 16v4h14v-4",
  sound: "M4 9v6h4l5 4V5L8 9zM16.5 9a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12",
  mute: "M4 9v6h4l5 4V5L8 9zM17 9.5l5 5M22 9.5l-5 5",
};

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {Element} control @param {string} name */
export function setIcon(control, name) {
  control.querySelector(".icon")?.remove();
  control.prepend(
    svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] })),
  );
}

/** @param {ParentNode} root */
export function addIcons(root) {
  for (const control of root.querySelectorAll("[data-icon]")) setIcon(control, control.getAttribute("data-icon") ?? "");
}
